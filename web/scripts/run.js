// Runs a TypeScript file under any Node: node scripts/run.js FILE.ts [arguments]
// The bundle goes to dist/scripts, and the working directory becomes web/.
import { basename, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { build } from "esbuild";

const entry = resolve(process.argv.splice(2, 1)[0]);
process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const outfile = resolve("dist/scripts", basename(entry, ".ts") + ".js");
await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  sourcemap: "inline",
});
process.setSourceMapsEnabled(true);
await import(pathToFileURL(outfile).href);
