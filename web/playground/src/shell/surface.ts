import { el } from "./dom";

/** More pixels than this to a CSS pixel cost time and show nothing more. */
const DENSEST = 3;

/** A canvas that fills its element, which the layout sizes, with one pixel for each of the screen's. */
export class Surface {
  readonly canvas: HTMLCanvasElement;
  readonly element: HTMLElement;
  /** In CSS pixels, as of the last `fit`. */
  width = 1;
  height = 1;
  /** The screen's pixels to a CSS pixel. */
  density = 1;

  /** The label describes the picture to a screen reader. */
  constructor(label: string) {
    this.canvas = el("canvas", { role: "img", "aria-label": label });
    this.element = el("div", { class: "surface" }, this.canvas);
  }

  /** Follows the element's size and the screen's density. Call it before drawing; true if either changed. */
  fit(): boolean {
    const width = Math.max(1, this.element.clientWidth);
    const height = Math.max(1, this.element.clientHeight);
    const density = Math.min(devicePixelRatio, DENSEST);
    if (width === this.width && height === this.height && density === this.density) return false;
    Object.assign(this, { width, height, density });
    this.canvas.width = Math.round(width * density);
    this.canvas.height = Math.round(height * density);
    return true;
  }

  /** Fits and clears the canvas, and gives a 2D context that measures in CSS pixels. */
  begin(): CanvasRenderingContext2D {
    this.fit();
    const context = this.canvas.getContext("2d");
    if (!context) throw new Error("This browser cannot draw on a canvas.");
    context.setTransform(this.canvas.width / this.width, 0, 0, this.canvas.height / this.height, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    return context;
  }

  /** Where a pointer is, in CSS pixels from the top left corner. */
  locate(event: MouseEvent): { x: number; y: number } {
    const box = this.canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  /** A WebGL 2 context for three.js, or null where there is none, which leaves the canvas free for 2D. */
  webgl(): WebGL2RenderingContext | null {
    return this.canvas.getContext("webgl2", { antialias: true, alpha: true });
  }
}
