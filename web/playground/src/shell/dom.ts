export type Child = Node | string;
type Attributes = Record<string, string | number | boolean | undefined>;

/** Builds an element: `el("p", { class: "hint" }, "text")`. Strings become text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children);
  return element;
}

/** Changes the text only if it differs, so that a call every frame costs no layout and keeps a selection. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
