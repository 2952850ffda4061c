/** Hands over the files that are dropped anywhere on the page, which the browser would otherwise leave for. */
export function onFilesDropped(take: (files: File[]) => void): void {
  const listen = (type: "dragover" | "dragleave" | "drop") => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // The editor would paste the file in.
      document.body.classList.toggle("dropping", type === "dragover");
      const files = [...event.dataTransfer.files];
      if (type === "drop" && files.length > 0) take(files);
    };
    addEventListener(type, handle, { capture: true });
  };
  listen("dragover");
  listen("dragleave");
  listen("drop");
}
