// A world or a scene as a list of plain figures, which a few lines of any renderer can draw.
import { enums, structs } from "./generated/layouts.js";
import { integer, uint64 } from "./runtime/checks.js";
import type { Runtime } from "./runtime/runtime.js";
import { enumMember } from "./runtime/types.js";
import type { Vec3 } from "./vector.js";
import type { Id, Kind } from "./world-defs.js";

/** Later releases may add types: pass over those you do not know. */
export interface Figure {
  /**
   * A ball is about `a`, and a dot if `radius` is 0. A capsule runs from `a` to `b`, and is a line if
   * `radius` is 0. A triangle has the corners `a`, `b` and `c`. A plane passes through `a`, with the unit
   * normal `b`, and is solid behind.
   */
  type: "ball" | "capsule" | "triangle" | "plane";
  a: Vec3;
  b: Vec3;
  c: Vec3;
  radius: number;
  /** What it shows. A thing's figures are consecutive. */
  id: Id;
  kind: Kind | undefined;
  /** The object that this is part of, or is, or 0. */
  owner: Id;
  pinned: boolean;
  asleep: boolean;
  sensor: boolean;
  /** Bits 1, 2 and 4 for the sides ab, bc and ca that lie inside a flat face: leave them out of outlines. */
  innerSides: number;
  /** Of a link. */
  tension: number;
  /** Of a link or a joint: 1 where it breaks, so 0 if it cannot. */
  load: number;
}

/**
 * In an order fit for painting in 2D. To spare the garbage collector, every figure is given in the same
 * object: copy what you keep.
 */
export interface Figures extends Iterable<Figure> {
  readonly length: number;
  get(index: number): Figure;
}

/** @internal */
export function kindOf(rt: Runtime, id: Id): Kind | undefined {
  const kind = enumMember("kd_kind", rt.c.kd_id_kind(uint64(id, "id")));
  return kind === "none" ? undefined : (kind as Kind);
}

const { size, fields } = structs.kd_figure;
const types = Object.keys(enums.kd_figure_type) as Figure["type"][];
const flags = { pinned: 1, asleep: 2, sensor: 4, innerSide: 8 };
const origin = () => ({ x: 0, y: 0, z: 0 });

/** @internal A copy of C's kd_figure array, which no growth of memory can spoil. */
export class FigureList implements Figures {
  length = 0;
  #data = new DataView(new ArrayBuffer(0));
  #highWordOfId = 0;
  readonly #figure: Figure = {
    type: "ball",
    a: origin(),
    b: origin(),
    c: origin(),
    radius: 0,
    id: 0,
    kind: undefined,
    owner: 0,
    pinned: false,
    asleep: false,
    sensor: false,
    innerSides: 0,
    tension: 0,
    load: 0,
  };

  constructor(private readonly rt: Runtime) {}

  /** Takes its figures from a call like kd_world_draw. */
  fill(draw: (figures: number, room: number, count: number) => number): this {
    const room = this.#data.byteLength / size;
    const count = this.rt.scoped(() => {
      const address = this.rt.scratch(room * size);
      const count = this.rt.out("int", (count) => draw(address, room, count));
      if (count <= room) this.copy(address, count);
      return count;
    });
    if (count <= room) return this;
    this.#reserve(count);
    return this.fill(draw);
  }

  /** Takes them from an array in the module's memory. */
  copy(address: number, count: number): this {
    this.#reserve(count);
    new Uint8Array(this.#data.buffer).set(this.rt.bytes.subarray(address, address + count * size));
    this.length = count;
    return this;
  }

  #reserve(count: number): void {
    if (count * size <= this.#data.byteLength) return;
    this.#data = new DataView(new ArrayBuffer(Math.ceil(1.25 * count) * size));
    this.length = 0;
  }

  get(index: number): Figure {
    const base = integer(index, "index", 0, this.length - 1) * size;
    const data = this.#data;
    const figure = this.#figure;
    figure.type = types[data.getInt32(base + fields.type.offset, true)] as Figure["type"];
    this.#readPoint(figure.a, base + fields.points.offset);
    this.#readPoint(figure.b, base + fields.points.offset + structs.kd_vec3.size);
    this.#readPoint(figure.c, base + fields.points.offset + 2 * structs.kd_vec3.size);
    figure.radius = data.getFloat32(base + fields.radius.offset, true);
    figure.tension = data.getFloat32(base + fields.tension.offset, true);
    figure.load = data.getFloat32(base + fields.load.offset, true);
    figure.id = this.#readId(base + fields.id.offset);
    figure.owner = this.#readId(base + fields.owner.offset);

    // The kind lies in an id's high word, which seldom changes from one figure to the next.
    const highWord = data.getUint32(base + fields.id.offset + 4, true);
    if (highWord !== this.#highWordOfId) figure.kind = kindOf(this.rt, figure.id);
    this.#highWordOfId = highWord;

    const bits = data.getUint32(base + fields.flags.offset, true);
    figure.pinned = (bits & flags.pinned) !== 0;
    figure.asleep = (bits & flags.asleep) !== 0;
    figure.sensor = (bits & flags.sensor) !== 0;
    figure.innerSides = (bits / flags.innerSide) & 7;
    return figure;
  }

  #readPoint(point: Vec3, at: number): void {
    point.x = this.#data.getFloat32(at, true);
    point.y = this.#data.getFloat32(at + 4, true);
    point.z = this.#data.getFloat32(at + 8, true);
  }

  #readId(at: number): Id {
    return this.#data.getUint32(at + 4, true) * 2 ** 32 + this.#data.getUint32(at, true);
  }

  *[Symbol.iterator](): Iterator<Figure> {
    for (let i = 0; i < this.length; i++) yield this.get(i);
  }
}
