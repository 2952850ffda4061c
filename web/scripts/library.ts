// Compiles the C to WebAssembly, and writes package/src/generated: the module and its bindings.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { layoutsSource, typesSource } from "./bindings/emit.js";
import { readHeaders } from "./bindings/headers.js";

function cmake(...args: string[]): void {
  execFileSync("cmake", args, { cwd: "..", stdio: ["ignore", "ignore", "inherit"] });
}

function generate(name: string, source: string): void {
  writeFileSync(`package/src/generated/${name}.ts`, `// Written by scripts/library.ts. Do not edit.\n${source}\n`);
}

cmake("--preset", "wasm");
cmake("--build", "--preset", "wasm", "--target", "kickdrift_wasm", "-j", String(availableParallelism()));

const api = readHeaders("..");
const base64 = readFileSync("../build-wasm/kickdrift.wasm", "base64");
mkdirSync("package/src/generated", { recursive: true });
generate("module", `export const moduleBase64: string = "${base64}";`);
generate("layouts", layoutsSource(api));
generate("types", typesSource(api));
