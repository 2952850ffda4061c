import { KickdriftError } from "../error.js";
import type { Runtime } from "./runtime.js";

/** An object that owns memory in the module. */
export abstract class Resource {
  #address: number;
  readonly #release: (address: number) => void;

  /** @internal */
  protected constructor(
    /** @internal */ protected readonly rt: Runtime,
    private readonly noun: string,
    address: number,
    release: (address: number) => void = rt.c.free,
  ) {
    this.#address = address;
    this.#release = release;
  }

  protected get address(): number {
    if (!this.#address) throw new KickdriftError(`this ${this.noun} has been destroyed`);
    return this.#address;
  }

  /** For the rest of a constructor's work, so that a failure leaks nothing. */
  protected initialise(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** Frees its memory. Any later use throws, but for another `destroy`. */
  destroy(): void {
    if (this.#address) this.#release(this.#address);
    this.#address = 0;
  }
}
