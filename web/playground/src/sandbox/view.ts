import "./sandbox.css";

import { button, choice, readout } from "../shell/controls";
import { el } from "../shell/dom";
import { hint, layout, row, section } from "../shell/layout";
import type { Library, MountedView, View } from "../shell/view";
import { Play } from "./play";
import { type Room, rooms } from "./rooms";

const keys =
  "With the picture in focus, the arrows move a cursor. Space acts, and holds while it is down; Enter " +
  "holds until it is pressed again. Let go while moving to fling. In 3D, Shift and the arrows turn " +
  "the camera.";

class Sandbox implements MountedView {
  /** A room keeps its state while the other is in front. */
  private readonly plays = new Map<Room, Play>();
  private play: Play;
  private paused = false;
  private readonly stage: HTMLElement;
  private readonly toolbar = el("div", { class: "sandbox-tools" });
  private readonly advice = hint();
  private readonly pause = button("Pause", () => this.togglePause(), { primary: true });
  private readonly readouts = {
    time: readout("Step time"),
    awake: readout("Awake"),
    bodies: readout("Bodies"),
    particles: readout("Particles"),
    links: readout("Links"),
    torn: readout("Links torn"),
  };

  constructor(
    element: HTMLElement,
    private readonly kd: Library,
  ) {
    const options = rooms.map((room) => ({ value: room, label: room.label }));
    const scene = choice("Scene", options, rooms[0], (room) => {
      this.play.hand.letGo();
      this.play = this.enter(room);
    });
    const reset = button("Reset", () => this.play.reset());
    element.classList.add("sandbox");
    const panel = [
      section("Tool", this.toolbar, this.advice),
      section("Scene", scene, row(this.pause, reset)),
      section("World", ...Object.values(this.readouts)),
      section("Keyboard", hint(keys)),
    ];
    this.stage = layout(element, [], panel).stage;
    this.play = this.enter(rooms[0]);
  }

  private enter(room: Room): Play {
    const play = this.plays.get(room) ?? new Play(this.kd, room);
    this.plays.set(room, play);
    const options = room.tools.map((tool) => ({ value: tool, label: tool.label }));
    const tools = choice("Tool", options, play.tool, (tool) => {
      play.tool = tool;
      this.advice.textContent = tool.hint;
    });
    this.advice.textContent = play.tool.hint;
    this.toolbar.replaceChildren(tools.element);
    this.stage.replaceChildren(play.surface.element);
    play.surface.fit();
    play.clock.resync();
    return play;
  }

  private togglePause(): void {
    this.paused = !this.paused;
    this.pause.textContent = this.paused ? "Play" : "Pause";
  }

  frame(nowMs: number): void {
    const { play, readouts } = this;
    play.frame(nowMs, this.paused);
    const stats = play.toys.world.getStats();
    readouts.time.value = play.stepMs === undefined ? "–" : `${play.stepMs.toFixed(2)} ms`;
    readouts.torn.value = String(stats.brokenLinks);
    for (const name of ["awake", "bodies", "particles", "links"] as const)
      readouts[name].value = String(stats[name]);
  }

  show(): void {
    this.play.clock.resync();
  }

  hide(): void {
    this.play.hand.letGo();
  }

  destroy(): void {
    for (const play of this.plays.values()) play.destroy();
  }
}

export const view: View = { title: "Sandbox", mount: (element, kd) => new Sandbox(element, kd) };
