import type { Field } from "./layout.js";
import { readField } from "./read.js";
import { Resource } from "./resource.js";
import type { CType, Runtime } from "./runtime.js";
import { sizeOf, structs } from "./types.js";
import { write } from "./write.js";

/** One of C's plain values, kept in the module's memory. */
export abstract class PlainValue extends Resource {
  /** @internal `validate` gives the status of the value at an address. */
  protected constructor(
    rt: Runtime,
    private readonly name: string,
    private readonly type: CType,
    private readonly validate: (address: number) => number,
  ) {
    super(rt, name, rt.malloc(sizeOf(type)));
  }

  protected field<Value>(key: string): Value {
    return readField(this.rt, structs[this.type]?.fields[key] as Field, this.address) as Value;
  }

  /** Edits a copy, so that nothing changes on failure. */
  protected edit(change: (address: number) => void): void {
    const { rt, address } = this;
    const size = sizeOf(this.type);
    rt.scoped(() => {
      const copy = rt.scratch(size);
      rt.bytes.copyWithin(copy, address, address + size);
      change(copy);
      rt.check(this.validate(copy));
      rt.bytes.copyWithin(address, copy, copy + size);
    });
  }

  protected assign(fields: object): void {
    this.edit((copy) => write(this.rt, this.type, copy, fields, this.name));
  }
}
