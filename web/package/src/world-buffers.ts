// What a renderer needs of a world. C writes into scratch memory, and the caller gets a copy of that.
import { enums } from "./generated/layouts.js";
import type { RagdollJoint } from "./generated/types.js";
import { number, refuse } from "./runtime/checks.js";
import type { Runtime } from "./runtime/runtime.js";
import { sizeOf } from "./runtime/types.js";
import type { Id } from "./world-defs.js";
import { FigureList } from "./world-figures.js";
import type { WorldHandle } from "./world-handle.js";
import type { World } from "./world-types.js";

/** The order of a ragdoll's members, bones and poses. */
export const ragdollJoints = Object.keys(enums.kd_ragdoll_joint).filter(
  (name) => name !== "jointCount",
) as readonly RagdollJoint[];

interface ArrayKind<Numbers> {
  new (buffer: ArrayBufferLike, offset: number, length: number): Numbers;
  readonly name: string;
}

/** Three numbers for each of `count` items, as `fill` writes them. */
function triples<Numbers extends Float32Array | Uint32Array>(
  rt: Runtime,
  kind: ArrayKind<Numbers>,
  count: number,
  into: Numbers | undefined,
  fill: (address: number) => void,
): Numbers {
  if (into !== undefined && !(into instanceof kind)) refuse("into", `a ${kind.name}`, into);
  return rt.scoped(() => {
    const address = rt.scratch(count * sizeOf("kd_vec3"));
    fill(address);
    const numbers = new kind(rt.bytes.buffer, address, 3 * count);
    if (!into || into.length < numbers.length) return numbers.slice() as Numbers;
    into.set(numbers);
    return into.length === numbers.length ? into : (into.subarray(0, numbers.length) as Numbers);
  });
}

/** @internal */
export function buffers(rt: Runtime, world: WorldHandle) {
  const { c } = rt;
  const figures = new FigureList(rt);
  function membersOf(object: Id) {
    return rt.scoped(() => {
      const ids = rt.scratch(sizeOf("pointer"));
      const count = world.ask("int", (self, id, count) => c.kd_world_members(self, id, ids, count), object);
      return { address: rt.read("pointer", ids), count };
    });
  }
  const surface = (part: "positions" | "normals") => (object: Id, alpha = 1, into?: Float32Array) => {
    const { count } = membersOf(object);
    return triples<Float32Array>(rt, Float32Array, count, into, (address) => {
      const positions = part === "positions" ? address : rt.scratch(count * sizeOf("kd_vec3"));
      const normals = part === "normals" ? address : 0;
      world.act(c.kd_world_get_vertices, object, () => [number(alpha, "alpha"), positions, normals, count]);
    });
  };
  return {
    members(object) {
      const { address, count } = membersOf(object);
      return rt.readArray("kd_id", address, count);
    },
    getPositions: (ids, alpha = 1, into) =>
      rt.scoped(() => {
        const list = rt.putArray("kd_id", ids, "ids");
        const count = ids.length;
        return triples<Float32Array>(rt, Float32Array, count, into, (positions) =>
          rt.check(c.kd_world_get_positions(world.address, list, count, number(alpha, "alpha"), positions)),
        );
      }),
    getVertices: surface("positions"),
    getNormals: surface("normals"),
    getTriangles(object, into) {
      const write = (indices: number, room: number) =>
        world.ask("int", (self, id, n) => c.kd_world_get_triangles(self, id, indices, room, n), object);
      const count = write(0, 0);
      return triples<Uint32Array>(rt, Uint32Array, count, into, (indices) => write(indices, count));
    },
    getRagdollBones: (ragdoll, alpha = 1) =>
      rt.scoped(() => {
        const bones = rt.scratch(ragdollJoints.length * sizeOf("kd_pose"));
        world.act(c.kd_world_get_ragdoll_bones, ragdoll, () => [number(alpha, "alpha"), bones]);
        return rt.readArray("kd_pose", bones, ragdollJoints.length);
      }),
    draw: (alpha = 1) =>
      figures.fill((...list) => c.kd_world_draw(world.address, number(alpha, "alpha"), ...list)),
  } satisfies Partial<World>;
}
