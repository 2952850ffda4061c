// Scenes as the native command line runs them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const program = fileURLToPath(new URL("../../build/kickdrift", import.meta.url));

export const sceneText = (name) =>
  readFileSync(new URL(`../../scenes/${name}.yaml`, import.meta.url), "utf8");

function run(text, flags) {
  const folder = mkdtempSync(join(tmpdir(), "kickdrift-"));
  try {
    const file = join(folder, "scene.yaml");
    writeFileSync(file, text);
    return execFileSync(program, ["run", file, ...flags], { stdio: "pipe", maxBuffer: 1 << 28 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The summary. */
export const nativeRun = (text, ...flags) => JSON.parse(run(text, ["--json", ...flags]));

/** The CSV, as a Buffer. */
export const nativeTrace = (text, ...flags) => run(text, ["-o", "-", ...flags]);
