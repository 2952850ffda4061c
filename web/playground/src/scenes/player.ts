// The stage of the Scenes view: a scene that plays in a worker, with its picture and controls.
import type { Clock, SceneInfo, SceneProgress } from "kickdrift";
import { legendEntry, tickText } from "../shell/chart";
import { button, readout } from "../shell/controls";
import { el, setText } from "../shell/dom";
import { row } from "../shell/layout";
import { seriesColor } from "../shell/theme";
import type { Library } from "../shell/view";
import { isRing, Paths, swarmColor } from "./paths";
import type { Picture } from "./picture";
import type { Fault, Snapshot, Started } from "./protocol";
import { Runner } from "./runner";
import { Values } from "./values";
import { WorldPicture } from "./world";

const PATIENCE_SECONDS = 6;
/** An integrator's time need not be in seconds, so its scenes are played in a span like this. */
const SHORTEST_SECONDS = 5;
const LONGEST_SECONDS = 30;
const TOO_SLOW_SECONDS = 600;

function speedOf({ method, duration }: SceneInfo): number {
  const seconds = Math.min(Math.max(duration, SHORTEST_SECONDS), LONGEST_SECONDS);
  return method ? duration / seconds : 1;
}

function pictureOf(started: Started): Picture {
  if (started.info.hasFigures) return new WorldPicture(started);
  return started.info.isSpatial ? new Paths(started) : new Values(started);
}

function legendOf({ info, cast }: Started): HTMLElement[] {
  const shape = (index: number) => (info.isSpatial && isRing(index) ? "ring" : "dot");
  return [
    ...cast.followed.map(({ name }, i) => legendEntry(name, seriesColor(i), shape(i))),
    ...cast.swarms.map(({ name, rows }, i) =>
      legendEntry(`${name} × ${rows.length}`, swarmColor(cast, i), "speck"),
    ),
    ...(info.hasTarget ? [legendEntry("target", "var(--muted)")] : []),
  ];
}

function eventsText({ method }: SceneInfo, { stoppedBy, closeApproach: close }: SceneProgress): string {
  const warning =
    close &&
    `Close approach of ${close.bodies.join(" and ")} at t = ${tickText(close.time)}: ` +
      `${method} is not valid from then on, so use an adaptive method.`;
  const ending = stoppedBy && `Stopped by the ${stoppedBy.event} of ${stoppedBy.bodies.join(" and ")}.`;
  return [warning, ending].filter(Boolean).join(" ");
}

function timeText(time: number, duration: number): string {
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(duration || 1)));
  const isExtreme = decimals > 8 || duration > 1e9;
  const text = (value: number) => (isExtreme ? value.toExponential(3) : value.toFixed(decimals));
  return `${text(time)} of ${Number(text(duration))}`;
}

export class Player {
  private readonly title = el("h2");
  private readonly description = el("p", { class: "hint" });
  private readonly legend = el("ul", { class: "legend" });
  private readonly warning = el("p", { class: "scenes-warning", role: "status", hidden: true });
  private readonly events = el("p", { class: "scenes-warning", role: "status" });
  private readonly playButton = button("Pause", () => this.playOrPause(), { primary: true });
  private readonly finishButton = button("Skip to end", () => this.finish());
  readonly doctorButton = button("Doctor", () => this.onDoctor());
  private readonly time = readout("Time");
  private readonly drift = readout("Energy drift");
  private readonly hash = readout("Hash");
  private shown: HTMLElement = el("div", { class: "surface" });

  readonly parts = [
    el(
      "header",
      { class: "scenes-heading" },
      this.title,
      this.description,
      this.legend,
      this.warning,
      this.events,
    ),
    this.shown,
    el(
      "footer",
      { class: "scenes-transport" },
      row(this.playButton, button("Restart", () => this.play(this.text)), this.finishButton, this.doctorButton),
      row(this.time, this.drift, this.hash),
    ),
  ];

  private readonly runner: Runner;
  private readonly clock: Clock;
  private text = "";
  private picture?: Picture;
  /** Of the run, while it can go on. */
  private info?: SceneInfo;
  private playing = false;
  /** The scene's time that should be on show, and the latest that the worker has dealt with. */
  private wanted = 0;
  private asked = 0;

  /** `onOutcome` hears that a scene has started, or of its fault. */
  constructor(
    kd: Library,
    private readonly onOutcome: (fault?: Fault) => void,
    private readonly onDoctor: () => void,
  ) {
    this.clock = kd.fixedClock(60);
    this.runner = new Runner(PATIENCE_SECONDS, (fault) => {
      this.end();
      onOutcome(fault);
    });
  }

  /** The last picture stays until this scene proves sound. */
  play(text: string): void {
    this.text = text;
    this.end();
    this.runner.call("start", text, (started) => this.begin(started));
  }

  frame(nowMs: number): void {
    const { clock, info } = this;
    const steps = clock.tick(nowMs);
    // A world is shown at the ends of its steps, and the rest at any time.
    if (info && this.playing)
      this.wanted += info.hasFigures ? steps * clock.dt : clock.frameDt * speedOf(info);
    this.catchUp();
    this.picture?.draw();
  }

  /** Time out of sight does not count. */
  hide(): void {
    this.clock.resync();
  }

  destroy(): void {
    this.runner.stop();
    this.picture?.destroy?.();
    this.clock.destroy();
  }

  private begin(started: Started): void {
    const { info, snapshot } = started;
    this.picture?.destroy?.();
    this.picture = pictureOf(started);
    this.shown.replaceWith(this.picture.element);
    this.shown = this.picture.element;
    this.title.textContent = info.title ?? "Untitled";
    this.description.textContent = info.description;
    this.legend.replaceChildren(...legendOf(started));
    this.drift.element.hidden = !info.hasEnergy;
    this.info = info;
    this.wanted = this.asked = 0;
    this.setPlaying(true);
    this.take(info, snapshot);
    this.onOutcome();
  }

  private catchUp(): void {
    const { info, wanted } = this;
    if (!info || this.runner.busy || wanted <= this.asked) return;
    // A hair short, so that rounding never costs a whole step more.
    const time = wanted * (1 - 1e-9);
    this.runner.call("advance", time, (snapshot) => {
      const fellBehind = snapshot.time < time;
      this.asked = fellBehind ? snapshot.time : wanted;
      // A scene that cannot keep up slows down, and runs up no debt.
      if (fellBehind && this.wanted < Infinity) this.wanted = this.asked;
      this.take(info, snapshot);
      if (this.wanted === Infinity) this.catchUp();
    });
  }

  private take(info: SceneInfo, snapshot: Snapshot): void {
    this.picture?.take(snapshot);
    this.time.value = timeText(snapshot.time, info.duration);
    this.drift.value = Number.isFinite(snapshot.drift) ? snapshot.drift.toExponential(2) : "–";
    setText(this.events, eventsText(info, snapshot.progress));
    this.hash.value = snapshot.hash ?? "";
    this.hash.element.hidden = !snapshot.hash;
    if (snapshot.progress.finished) {
      this.end();
    } else if (snapshot.secondsLeft > TOO_SLOW_SECONDS && this.warning.hidden) {
      const hours = Number((snapshot.secondsLeft / 3600).toPrecision(1));
      this.warning.textContent = `At this pace it needs about ${hours} h; change dt or the duration.`;
      this.warning.hidden = false;
    }
  }

  private playOrPause(): void {
    if (this.info) this.setPlaying(!this.playing);
    else this.play(this.text);
  }

  private finish(): void {
    this.setPlaying(true);
    this.wanted = Infinity;
    this.catchUp();
  }

  private end(): void {
    this.info = undefined;
    this.warning.hidden = true;
    this.setPlaying(false);
  }

  private setPlaying(playing: boolean): void {
    this.playing = playing;
    if (!playing) this.wanted = this.asked;
    this.playButton.textContent = playing ? "Pause" : "Play";
    this.finishButton.disabled = !this.info;
  }
}
