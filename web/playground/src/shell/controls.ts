import { el, setText } from "./dom";

/** A control with a value. Setting the value shows it, and does not call the control's handler. */
export interface Control<T> {
  readonly element: HTMLElement;
  value: T;
}

function control<T>(element: HTMLElement, get: () => T, set: (value: T) => void): Control<T> {
  return Object.defineProperty({ element, value: get() }, "value", { get, set });
}

export interface SliderOptions {
  label: string;
  min: number;
  max: number;
  step: number;
  value: number;
  /** By default, as many decimals as `step` has. */
  format?: (value: number) => string;
  onInput?: (value: number) => void;
}

export function slider({ label, min, max, step, value, format, onInput }: SliderOptions): Control<number> {
  const decimals = String(step).split(".")[1]?.length ?? 0;
  const input = el("input", { type: "range", min, max, step, value, "aria-label": label });
  const shown = el("span", { class: "number", "aria-hidden": "true" });
  const show = () => {
    const text = format?.(input.valueAsNumber) ?? input.valueAsNumber.toFixed(decimals);
    shown.textContent = text;
    input.setAttribute("aria-valuetext", text);
  };
  input.addEventListener("input", () => {
    show();
    onInput?.(input.valueAsNumber);
  });
  show();
  return control(
    el("label", { class: "slider" }, el("span", {}, label), shown, input),
    () => input.valueAsNumber,
    (next) => {
      input.valueAsNumber = next;
      show();
    },
  );
}

export function button(label: string, onClick: () => void, { primary = false } = {}): HTMLButtonElement {
  const element = el("button", { type: "button", class: primary ? "primary" : undefined }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** A hidden input, whose `click` lets the user choose files. The same ones may be chosen again. */
export function filePicker(
  options: { accept: string; multiple?: boolean },
  onPick: (files: File[]) => void,
): HTMLInputElement {
  const input = el("input", { type: "file", hidden: true, ...options });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) onPick(files);
  });
  return input;
}

export function toggle(label: string, value: boolean, onChange?: (on: boolean) => void): Control<boolean> {
  const input = el("input", { type: "checkbox", checked: value });
  input.addEventListener("change", () => onChange?.(input.checked));
  return control(
    el("label", { class: "toggle" }, input, el("span", {}, label)),
    () => input.checked,
    (on) => (input.checked = on),
  );
}

let choiceCount = 0;

/** One of a few, as a row of segments. They are radio buttons, so the arrow keys move among them. */
export function choice<T>(
  label: string,
  options: readonly { value: T; label: string }[],
  value: T,
  onChange?: (value: T) => void,
): Control<T> {
  const name = `choice-${choiceCount++}`;
  const element = el("div", { class: "choice", role: "radiogroup", "aria-label": label });
  const inputs = options.map((option) => {
    const input = el("input", { type: "radio", name, checked: option.value === value });
    input.addEventListener("change", () => {
      value = option.value;
      onChange?.(value);
    });
    element.append(el("label", {}, input, el("span", {}, option.label)));
    return input;
  });
  return control(
    element,
    () => value,
    (next) => {
      value = next;
      inputs.forEach((input, i) => (input.checked = options[i]?.value === next));
    },
  );
}

/** A labelled figure, cheap to set every frame. Tests find it as `[data-readout="LABEL"]`. */
export function readout(label: string, text = "–"): Control<string> {
  const shown = el("span", { class: "number", "data-readout": label }, text);
  return control(
    el("div", { class: "readout" }, el("span", {}, label), shown),
    () => shown.textContent,
    (next) => setText(shown, next),
  );
}
