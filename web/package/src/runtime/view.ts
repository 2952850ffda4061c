import type { Heap } from "./heap.js";

type TypedArray = Float32Array | Float64Array | Int32Array | Uint32Array | Uint8Array;

/**
 * Numbers in the module's memory, seen without a copy. Keep the view, and ask it for `array` each time: that
 * is right even after the memory has grown, which empties every typed array that was taken before.
 */
export class ArrayView<Numbers extends TypedArray> {
  #array: Numbers | undefined;

  /** @internal `locate` says where the numbers are now, and throws if their owner is gone. */
  constructor(
    private readonly heap: Heap,
    private readonly kind: new (buffer: ArrayBuffer, address: number, length: number) => Numbers,
    private readonly locate: () => { address: number; length: number },
  ) {}

  /** The numbers as they are now. It holds until the next call into the library; `slice()` it to keep it. */
  get array(): Numbers {
    const { address, length } = this.locate();
    const { buffer } = this.heap.bytes;
    if (this.#array?.buffer !== buffer || this.#array.byteOffset !== address || this.#array.length !== length)
      this.#array = new this.kind(buffer, address, length);
    return this.#array;
  }

  get length(): number {
    return this.locate().length;
  }
}
