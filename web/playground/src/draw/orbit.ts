// The camera of the 3D renderers, which the pointer and the arrow keys turn.
import type { Figure, Vec3 } from "kickdrift";
import { MOUSE, PerspectiveCamera, Plane, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Surface } from "../shell/surface";
import type { Angles, Bounds, Pixel, Ray, Renderer } from "./renderer";

const fieldOfView = 35; // degrees, across the shorter side
const keyTurn = 0.08; // radians
const turnsByKey: Readonly<Record<string, readonly [left: number, up: number]>> = {
  ArrowLeft: [keyTurn, 0],
  ArrowRight: [-keyTurn, 0],
  ArrowUp: [0, keyTurn],
  ArrowDown: [0, -keyTurn],
};

export abstract class OrbitRenderer implements Renderer {
  protected readonly camera = new PerspectiveCamera(fieldOfView);
  /** Of the sphere that is kept in view. */
  protected readonly middle = new Vector3();
  protected radius = 1;
  private readonly controls: OrbitControls;

  constructor(protected readonly surface: Surface) {
    const { canvas } = surface;
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.mouseButtons.RIGHT = MOUSE.ROTATE;
    this.controls.enablePan = false;
    this.controls.maxPolarAngle = 0.55 * Math.PI;
    this.fit({ low: { x: -1, y: -1, z: -1 }, high: { x: 1, y: 1, z: 1 } });
    canvas.addEventListener("keydown", (event) => {
      const turn = turnsByKey[event.key];
      if (!turn || !this.orbits) return;
      event.preventDefault();
      this.controls.rotateLeft(turn[0]);
      this.controls.rotateUp(turn[1]);
    });
  }

  abstract draw(figures: Iterable<Figure>): void;

  get orbits(): boolean {
    return this.controls.enabled;
  }

  set orbits(orbits: boolean) {
    this.controls.enabled = orbits;
  }

  fit({ low, high }: Bounds, { yaw, pitch }: Angles = { yaw: 0.5, pitch: 0.3 }): void {
    this.middle.lerpVectors(low, high, 0.5);
    this.radius = this.middle.distanceTo(high) || 1;
    const distance = this.radius / Math.tan((fieldOfView * Math.PI) / 360);
    this.camera.position.setFromSphericalCoords(distance, Math.PI / 2 - pitch, yaw).add(this.middle);
    this.camera.near = distance / 100;
    this.camera.far = distance * 20;
    this.controls.minDistance = distance / 5;
    this.controls.maxDistance = distance * 4;
    this.controls.target.copy(this.middle);
    this.controls.update();
  }

  /** Brings the camera's matrices up to date with the controls and the canvas. */
  protected aim(): PerspectiveCamera {
    this.camera.aspect = this.surface.width / this.surface.height;
    this.camera.zoom = Math.min(1, this.camera.aspect);
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
    return this.camera;
  }

  private castAt({ x, y }: Pixel): Raycaster["ray"] {
    const caster = new Raycaster();
    const { width, height } = this.surface;
    caster.setFromCamera(new Vector2((2 * x) / width - 1, 1 - (2 * y) / height), this.aim());
    return caster.ray;
  }

  rayAt(pixel: Pixel): Ray {
    const ray = this.castAt(pixel);
    return { from: ray.origin, to: ray.at(this.camera.far, new Vector3()) };
  }

  pointAt(pixel: Pixel, depthOf: Vec3 = this.middle): Vec3 {
    const ray = this.castAt(pixel);
    const through = new Vector3().copy(depthOf);
    const ahead = this.camera.getWorldDirection(new Vector3());
    const plane = new Plane().setFromNormalAndCoplanarPoint(ahead, through);
    return ray.intersectPlane(plane, new Vector3()) ?? through;
  }

  pixelOf(point: Vec3): Pixel {
    const { x, y } = new Vector3().copy(point).project(this.aim());
    return { x: ((1 + x) * this.surface.width) / 2, y: ((1 - y) * this.surface.height) / 2 };
  }

  /** Walls and ceilings would hide the scene, so of the planes only floors are drawn. */
  protected isFloor(plane: Figure): boolean {
    return plane.b.y > 0.3;
  }

  destroy(): void {
    this.controls.dispose();
  }
}
