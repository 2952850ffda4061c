import { type Child, el } from "./dom";

/** Anything that can be placed: a node, text or a control. */
type Part = Child | { readonly element: HTMLElement };

const nodes = (parts: Part[]) =>
  parts.map((part) => (typeof part === "string" || part instanceof Node ? part : part.element));

/**
 * Fills a view with a stage and a side panel, which goes below the stage at phone width. The stage is a
 * column, in which a surface takes the room that is left.
 */
export function layout(view: HTMLElement, stage: Part[], panel: Part[]): Record<"stage" | "panel", HTMLElement> {
  const parts = {
    stage: el("div", { class: "stage" }, ...nodes(stage)),
    panel: el("aside", { class: "panel" }, ...nodes(panel)),
  };
  view.classList.add("split");
  view.append(parts.stage, parts.panel);
  return parts;
}

/** A group in the panel, under a heading unless the title is empty. */
export function section(title: string, ...parts: Part[]): HTMLElement {
  return el("section", { class: "section" }, title ? el("h2", {}, title) : "", ...nodes(parts));
}

/** Parts side by side, which wrap. */
export function row(...parts: Part[]): HTMLElement {
  return el("div", { class: "row" }, ...nodes(parts));
}

/** Quiet explanatory text. Appended to a surface's element, it lies over the bottom of the picture. */
export function hint(...parts: Child[]): HTMLElement {
  return el("p", { class: "hint" }, ...parts);
}

/** A message in place of what cannot be shown. */
export function notice(title: string, detail: string): HTMLElement {
  return el("div", { class: "notice", role: "alert" }, el("h2", {}, title), el("p", {}, detail));
}
