import { button } from "./controls";

/** The colours of theme.css, for what is drawn on a canvas. */
export interface Theme {
  readonly dark: boolean;
  readonly stage: string;
  readonly text: string;
  readonly muted: string;
  readonly line: string;
  readonly accent: string;
  readonly danger: string;
  readonly font: string;
}

/** After Okabe and Ito's palette for colour-blind readers: the colours of the command line's plots. */
export const palette = ["#d55e00", "#e6a817", "#1479c4", "#009e73", "#cc79a7", "#56b4e9", "#8468d9"] as const;

/** The palette's colours in turn, for any index from 0. They show in both themes. */
export function seriesColor(index: number): string {
  return palette[index % palette.length] ?? palette[0];
}

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const listeners: (() => void)[] = [];
let current: Theme | undefined;

/** The present theme. It is the same object until the theme changes, and cheap to ask for every frame. */
export function theme(): Theme {
  if (current) return current;
  const style = getComputedStyle(root);
  const read = (name: string) => style.getPropertyValue(`--${name}`).trim();
  return (current = {
    dark: root.dataset.theme === "dark",
    stage: read("stage"),
    text: read("text"),
    muted: read("muted"),
    line: read("line"),
    accent: read("accent"),
    danger: read("danger"),
    font: read("font"),
  });
}

export function onThemeChange(listener: () => void): void {
  listeners.push(listener);
}

/** Follows the system's theme from now on, and gives the button that switches to the other. */
export function themeSwitch(): HTMLElement {
  const element = button("", () => apply(!theme().dark));
  element.className = "theme-switch";
  function apply(dark: boolean) {
    root.dataset.theme = dark ? "dark" : "light";
    element.title = element.ariaLabel = `Switch to the ${dark ? "light" : "dark"} theme`;
    current = undefined;
    for (const listener of listeners) listener();
  }
  systemIsDark.addEventListener("change", () => apply(systemIsDark.matches));
  apply(systemIsDark.matches);
  return element;
}
