// Scenes into and out of the page: as files, and as text fit for a link.

/** More would make the editor itself slow. */
const MAX_SCENE_MEGABYTES = 2;
/** Browsers differ; all take this much. */
const MAX_LINK_LENGTH = 60_000;

/** In the fragment, `#scenes/kepler` names a scene of the gallery, and `#scenes/text/…` holds one. */
export const TEXT_PREFIX = "text/";

export const sceneFragment = (packed: string) => `#scenes/${TEXT_PREFIX}${packed}`;

function checkSize(bytes: number): void {
  if (bytes > MAX_SCENE_MEGABYTES << 20)
    throw new Error(`The scene is over this page's limit of ${MAX_SCENE_MEGABYTES} MB; use kickdrift run.`);
}

/** UTF-8, or UTF-16, or else the Windows code page. Without a mark, UTF-16 shows in a zero byte. */
function decode(bytes: Uint8Array): string {
  const isUtf16 = (low?: number, high?: number) => (low === 0xff && high === 0xfe) || (low !== 0 && high === 0);
  if (isUtf16(bytes[0], bytes[1])) return new TextDecoder("utf-16le").decode(bytes);
  if (isUtf16(bytes[1], bytes[0])) return new TextDecoder("utf-16be").decode(bytes);
  if (bytes.includes(0)) throw new Error("This is not a text file; a scene is YAML or JSON.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export async function readSceneFile(file: File): Promise<string> {
  checkSize(file.size);
  return decode(new Uint8Array(await file.arrayBuffer()));
}

export function saveFile(name: string, type: string, contents: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Deflated, in base64url. */
export async function packScene(text: string): Promise<string> {
  const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const packed = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (packed.length > MAX_LINK_LENGTH)
    throw new Error("The scene is too long for a link; save it as a file.");
  return packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpackScene(packed: string): Promise<string> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const collect = new WritableStream<Uint8Array<ArrayBuffer>>({
    write(part) {
      checkSize((size += part.length));
      parts.push(part);
    },
  });
  try {
    const base64 = packed.replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    await new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeTo(collect);
  } catch (cause) {
    checkSize(size);
    throw new Error("The link's scene is damaged or cut short; copy the whole link again.", { cause });
  }
  return new Blob(parts).text();
}
