import { KickdriftError } from "../error.js";
import type { CFunctions } from "../generated/types.js";

export interface Exports extends CFunctions {
  memory: WebAssembly.Memory;
  malloc: (size: number) => number;
  free: (address: number) => void;
  _initialize: () => void;
}

const stackSize = 1 << 16;

/** The module's memory, and scratch space in it for the arguments of a call. */
export class Heap {
  #bytes = new Uint8Array();
  #data = new DataView(this.#bytes.buffer);
  readonly #stack: number;
  #used = 0;
  readonly #large: number[] = [];

  /** `c` has the C functions as they are: structs go by address, and a returned one is the first argument. */
  constructor(readonly c: Exports) {
    this.#stack = this.malloc(stackSize);
  }

  /** All of memory. Any call into C may replace it, so do not keep it. */
  get bytes(): Uint8Array<ArrayBuffer> {
    if (this.#bytes.length === 0) this.#attach();
    return this.#bytes;
  }

  get data(): DataView {
    if (this.#bytes.length === 0) this.#attach();
    return this.#data;
  }

  #attach(): void {
    this.#bytes = new Uint8Array(this.c.memory.buffer);
    this.#data = new DataView(this.#bytes.buffer);
  }

  /** Zeroed memory that lasts until `c.free`. */
  malloc(size: number): number {
    const address = size < 2 ** 31 ? this.c.malloc(Math.max(size, 1)) : 0;
    if (!address) throw new KickdriftError(`there is no room for ${size} more bytes`, "outOfMemory");
    this.bytes.fill(0, address, address + size);
    return address;
  }

  /** Zeroed memory that lasts until the enclosing `scoped` ends. */
  scratch(size: number): number {
    if (this.#used + size > stackSize) {
      const address = this.malloc(size);
      this.#large.push(address);
      return address;
    }
    const address = this.#stack + this.#used;
    this.#used += (size + 15) & ~15;
    this.bytes.fill(0, address, address + size);
    return address;
  }

  scoped<Result>(work: () => Result): Result {
    const used = this.#used;
    const large = this.#large.length;
    try {
      return work();
    } finally {
      this.#used = used;
      while (this.#large.length > large) this.c.free(this.#large.pop() ?? 0);
    }
  }

  /** A copy in scratch memory. */
  putBytes(source: ArrayBufferView): number {
    let bytes = new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    if (source.buffer === this.bytes.buffer) bytes = bytes.slice(); // Making room may detach it.
    const address = this.scratch(bytes.length + 1);
    this.bytes.set(bytes, address);
    return address;
  }

  /** A C string in scratch memory. */
  putString(text: string): number {
    return this.putBytes(new TextEncoder().encode(text));
  }

  /** NULL reads as "". */
  readString(address: number): string {
    if (!address) return "";
    return new TextDecoder().decode(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }
}
