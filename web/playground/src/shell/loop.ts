/** What browser tests drive the page with, as `window.playground`. */
export interface TestHook {
  /** Runs frames by hand, each `ms` after the last. From the first call on, the display runs none. */
  step(frames?: number, ms?: number): void;
}

declare global {
  interface Window {
    playground?: TestHook;
    /** Set before the page loads, it makes every frame one run by hand. */
    playgroundByHand?: boolean;
  }
}

/** Starts the page's one animation loop. */
export function startLoop(frame: (nowMs: number) => void): void {
  let now = 0;
  const tick = (timestamp: number) => {
    if (window.playgroundByHand) return;
    requestAnimationFrame(tick);
    frame((now = timestamp));
  };
  requestAnimationFrame(tick);
  window.playground = {
    step(frames = 1, ms = 1000 / 60) {
      window.playgroundByHand = true;
      for (let i = 0; i < frames; i++) frame((now += ms));
    },
  };
}
