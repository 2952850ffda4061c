export type { Pose, Quat, Vec3 } from "./generated/types.js";
export type { Vec3Like } from "./input.js";
