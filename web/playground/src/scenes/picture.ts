import type { Snapshot } from "./protocol";

/** One way of showing a run. */
export interface Picture {
  readonly element: HTMLElement;
  /** Called with every snapshot, in order. */
  take(snapshot: Snapshot): void;
  /** Called every frame. */
  draw(): void;
  destroy?(): void;
}
