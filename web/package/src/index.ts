import { loadRuntime, type Runtime } from "./runtime/runtime.js";

export { KickdriftError } from "./error.js";
export type { Input, Vec3Input } from "./input.js";
export type { ArrayView } from "./runtime/view.js";
export type { Pose, Quat, Vec3 } from "./generated/types.js";

/** The library, with a memory of its own. Everything is made from here. */
export class Kickdrift {
  /** @internal */
  constructor(/** @internal */ readonly rt: Runtime) {}

  /** Such as "0.1.0". */
  get version(): string {
    return this.rt.readString(this.rt.c.kd_version());
  }
}

/** Starts the library. Nothing is fetched, and all that follows is synchronous. */
export async function load(): Promise<Kickdrift> {
  return new Kickdrift(await loadRuntime());
}
