// What a world tells. All are plain objects of your own to keep.
import type { Quat, Vec3 } from "./vector.js";
import type { Id, Solver } from "./world-defs.js";

export interface Pose {
  position: Vec3;
  /** In 2D. It counts whole turns. */
  angle: number;
  rotation: Quat;
}

/** Of an object, the motion of its centre of mass. */
export interface Motion extends Pose {
  velocity: Vec3;
  spin: Vec3;
  mass: number;
  pinned: boolean;
  asleep: boolean;
}

export interface MassProperties {
  mass: number;
  centre: Vec3;
  localCentre: Vec3;
  /** The rows of the tensor. In 2D only [2].z is set. */
  inertia: [Vec3, Vec3, Vec3];
}

export interface JointState {
  position: number;
  speed: number;
  force: Vec3;
  torque: Vec3;
  motorForce: number;
}

export interface Hit {
  id: Id;
  user: number;
  point: Vec3;
  normal: Vec3;
  distance: number;
  /** Which segment of a chain, or which triangle of a mesh or an object. */
  part: number;
}

/** Later releases may add types: pass over those you do not know. */
export interface WorldEvent {
  type: "touch" | "release" | "break" | "enter" | "leave";
  a: Id;
  b: Id;
  userA: number;
  userB: number;
  point: Vec3;
  normal: Vec3;
  speed: number;
  force: number;
  torque: number;
}

export interface WorldStats {
  time: number;
  steps: number;
  particles: number;
  links: number;
  bodies: number;
  joints: number;
  /** Things that can move and are not asleep. */
  awake: number;
  contacts: number;
  brokenLinks: number;
  brokenJoints: number;
  growths: number;
}

export interface Settings {
  gravity: Vec3;
  wind: Vec3;
  solver: Solver;
  sleep: boolean;
  sleepSpeed: number;
  partingSpeed: number;
  unitsPerMetre: number;
}
