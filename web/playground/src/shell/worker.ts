const urls = new Map<string, string>();

/**
 * Starts a worker from the source that `import source from "./name.ts?worker"` gives. The worker imports
 * "kickdrift" as any module does: the page holds the library once, and puts it before the worker's own code.
 */
export function startWorker(source: string): Worker {
  let url = urls.get(source);
  if (!url) {
    const library = document.getElementById("library")?.textContent ?? "";
    url = URL.createObjectURL(new Blob([library, source], { type: "text/javascript" }));
    urls.set(source, url);
  }
  return new Worker(url);
}
