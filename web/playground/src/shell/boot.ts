// The first script to run. The others are stored gzipped, which halves the file.
import { el, errorText } from "./dom";
import { notice } from "./layout";

function canRun(): boolean {
  // A module whose one function type returns a 128-bit vector.
  const probe = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);
  return typeof WebAssembly === "object" && WebAssembly.validate(probe) && "DecompressionStream" in window;
}

function unpack(base64: string): Promise<string> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** Runs the library's script, then the page's. */
export async function boot(packedLibrary: string, packedPage: string): Promise<void> {
  if (!canRun()) {
    const needs = "It needs WebAssembly with SIMD, which current Chrome, Firefox and Safari have.";
    document.body.prepend(notice("This browser cannot run the playground", needs));
    return;
  }
  try {
    const [library, page] = await Promise.all([unpack(packedLibrary), unpack(packedPage)]);
    document.head.append(el("script", { id: "library" }, library));
    document.head.append(el("script", {}, page));
  } catch (error) {
    document.body.prepend(notice("The playground could not start", errorText(error)));
  }
}
