/**
 * Starts a worker from the source that `import source from "./name.ts?worker"` gives. The worker imports
 * "kickdrift" as any module does: the page holds the library once, and puts it before the worker's own code.
 */
export function startWorker(source: string): Worker {
  const library = document.getElementById("library")?.textContent ?? "";
  let url = urls.get(source);
  if (!url) urls.set(source, (url = URL.createObjectURL(new Blob([library, source], { type: "text/javascript" }))));
  return new Worker(url);
}

const urls = new Map<string, string>();
