import type { CTypes } from "./generated/types.js";
import type { Input } from "./input.js";
import { object, uint64 } from "./runtime/checks.js";
import { Resource } from "./runtime/resource.js";
import type { CType, Runtime } from "./runtime/runtime.js";
import { sizeOf } from "./runtime/types.js";
import type { Id, Shape } from "./world-defs.js";
import type { Vec3Like } from "./vector.js";

/** A C function of a world and one of its things. */
type Verb<Rest extends unknown[]> = (world: number, id: bigint, ...rest: Rest) => number;

/** @internal Owns a kd_world, and has the forms of call that its methods share. */
export class WorldHandle extends Resource {
  constructor(rt: Runtime, address: number) {
    super(rt, "world", address, rt.c.kd_world_destroy);
  }

  override get address(): number {
    return super.address;
  }

  /** Does something to a thing. `rest` gives the other arguments, and may put them in scratch memory. */
  act<Rest extends unknown[]>(verb: Verb<Rest>, id: Id, rest: () => [...Rest]): void {
    this.rt.run(() => verb(this.address, uint64(id, "id"), ...rest()));
  }

  /** Reads something of a thing. */
  ask<Type extends CType>(type: Type, verb: Verb<[number]>, id: Id): CTypes[Type] {
    return this.rt.out(type, (answer) => verb(this.address, uint64(id, "id"), answer));
  }

  vector(value: Vec3Like, name: string): number {
    return this.rt.put("kd_vec3", value, name);
  }

  add<Type extends CType>(
    verb: (world: number, def: number, id: number) => number,
    type: Type,
    defaults: (def: number) => void,
    name: string,
    def: Input<CTypes[Type]>,
  ): Id {
    return this.rt.out("kd_id", (id) => verb(this.address, this.rt.put(type, def, name, defaults), id));
  }

  /** For a call that writes up to `room` ids and tells how many there are. */
  ids(list: (ids: number, room: number) => number, room = 256): Id[] {
    return this.rt.scoped(() => {
      const ids = this.rt.scratch(room * sizeOf("kd_id"));
      const count = list(ids, room);
      return count > room ? this.ids(list, count) : this.rt.readArray("kd_id", ids, count);
    });
  }
}

/** @internal A capsule's ends are an array in C. */
export function toCShape(shape: Shape, name: string): Input<CTypes["kd_shape"]> {
  object(shape, name);
  if (shape.type !== "capsule") return shape;
  const { from, to, ...rest } = shape;
  return { ...rest, ends: [from, to] };
}
