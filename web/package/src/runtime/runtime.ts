import { KickdriftError } from "../error.js";
import { moduleBase64 } from "../generated/module.js";
import type { CTypes } from "../generated/types.js";
import type { Input } from "../input.js";
import { type Exports, Heap } from "./heap.js";
import { read, readArray } from "./read.js";
import { enumMember, sizeOf } from "./types.js";
import { putArray, write } from "./write.js";

export type CType = keyof CTypes;

/** What C may ask of JavaScript in the middle of a call. */
export interface Host {
  /** Gives how many bytes it stored: 0 at the end, or -1 on failure. */
  read: (into: Uint8Array) => number;
  progress: (fraction: number) => void;
}

/**
 * What the wrappers are made of. Types go by their C names, and enums are strings such as "box":
 *
 *     rt.out("kd_id", (id) => rt.c.kd_world_grab(world, rt.put("kd_grab_def", def, "grab", defaults), id))
 *     rt.run(() => rt.c.kd_world_teleport(world, uint64(id, "id"), rt.put("kd_vec3", position, "position")))
 *     rt.returned("kd_world_stats", (stats) => rt.c.kd_world_get_stats(stats, world))
 *
 * `put` and its like take scratch memory, so they belong inside `run`, `out`, `returned` or `scoped`.
 */
export class Runtime extends Heap {
  readonly host: Host = { read: () => 0, progress: () => undefined };

  /** Throws unless the kd_status is KD_OK. */
  check(status: number): void {
    if (!status) return;
    const code = enumMember("kd_code", this.c.kd_status_code(status)) as KickdriftError["code"];
    throw new KickdriftError(this.readString(this.c.kd_status_message(status)), code);
  }

  /** Makes a call that returns a status. */
  run(call: () => number): void {
    this.check(this.scoped(call));
  }

  /** Makes a call that returns a status, and gives what it stored at the address. */
  out<Type extends CType>(type: Type, call: (address: number) => number): CTypes[Type] {
    return this.returned(type, (address) => this.check(call(address)));
  }

  /** Makes a call that cannot fail, and gives what it stored at the address. */
  returned<Type extends CType>(type: Type, call: (address: number) => void): CTypes[Type] {
    return this.scoped(() => {
      const address = this.scratch(sizeOf(type));
      call(address);
      return this.read(type, address);
    });
  }

  /** A value in scratch memory, written over zeros or over what `defaults` stores there. */
  put<Type extends CType>(
    type: Type,
    value: Input<CTypes[Type]>,
    name: string,
    defaults?: (address: number) => void,
  ): number {
    const address = this.scratch(sizeOf(type));
    defaults?.(address);
    write(this, type, address, value, name);
    return address;
  }

  /** An array in scratch memory. */
  putArray<Type extends CType>(type: Type, items: Input<CTypes[Type][]>, name: string): number {
    return putArray(this, type, items, name);
  }

  write<Type extends CType>(type: Type, address: number, value: Input<CTypes[Type]>, name: string): void {
    write(this, type, address, value, name);
  }

  read<Type extends CType>(type: Type, address: number): CTypes[Type] {
    return read(this, type, address) as CTypes[Type];
  }

  readArray<Type extends CType>(type: Type, address: number, length: number): CTypes[Type][] {
    return readArray(this, type, address, length) as CTypes[Type][];
  }
}

function compile(): Promise<WebAssembly.Module> {
  const text = atob(moduleBase64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return WebAssembly.compile(bytes);
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** The module is compiled once. Each runtime has a memory of its own. */
export async function loadRuntime(): Promise<Runtime> {
  const module = await (compiled ??= compile());

  // libc's snprintf brings in file calls that are never made.
  const notImplemented = () => 52;
  const imports = WebAssembly.Module.imports(module);
  const stubs = Object.fromEntries(imports.map(({ name }) => [name, notImplemented]));
  const host = {
    read: (address: number, room: number) => rt.host.read(rt.bytes.subarray(address, address + room)),
    progress: (fraction: number) => rt.host.progress(fraction),
  };
  const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: stubs, host });
  const exports = instance.exports as unknown as Exports;
  exports._initialize();
  const rt: Runtime = new Runtime(exports);
  return rt;
}
