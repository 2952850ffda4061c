import "./race.css";

import { button, choice, readout, slider } from "../shell/controls";
import { setText } from "../shell/dom";
import { hint, layout, row, section } from "../shell/layout";
import { Surface } from "../shell/surface";
import type { Library, MountedView, View } from "../shell/view";
import { Beacons } from "./beacons";
import { DriftChart } from "./chart";
import { DeepPicture } from "./deep";
import { FlatPicture } from "./flat";
import { type Orbit, trueOrbit } from "./lane";
import type { Picture } from "./picture";
import { Race } from "./race";
import { Roster } from "./roster";

const FIRST_METHODS = ["explicit-euler", "symplectic-euler", "velocity-verlet", "rk4"];

const HOW_IT_WORKS =
  "Each body starts at the same place and speed, and feels the same pull a(x), of size GM/r². Only the " +
  "rule for taking a step differs. A true orbit keeps its energy, so any drift is the method's own error.";

function playControls(race: Race, reset: () => void): HTMLElement {
  const pause = (paused: boolean) => {
    race.paused = paused;
    setText(play, paused ? "Play" : "Pause");
  };
  const play = button("Pause", () => pause(!race.paused), { primary: true });
  const step = button("Step", () => {
    pause(true);
    race.step();
  });
  const speeds = [0.25, 1, 4, 16].map((value) => ({ value, label: `${value < 1 ? "¼" : value}×` }));
  const buttons = row(play, step, button("Reset orbits", reset));
  buttons.classList.add("race-buttons");
  return section("", buttons, choice("Speed", speeds, race.speed, (speed) => (race.speed = speed)));
}

function orbitControls(orbit: Orbit, reset: () => void): HTMLElement {
  const bound = (key: keyof Orbit) => ({
    value: orbit[key],
    onInput(value: number) {
      orbit[key] = value;
      reset();
    },
  });
  const format = (value: number) =>
    value === 0
      ? "0, a circle"
      : `${Math.abs(value).toFixed(2)}, ${value > 0 ? "below" : "above"} circular speed`;
  return section(
    "",
    slider({ label: "Step size", min: 0.002, max: 0.2, step: 0.002, ...bound("dt") }),
    slider({ label: "GM", min: 0.2, max: 4, step: 0.05, ...bound("gm") }),
    slider({ label: "Eccentricity", min: -0.8, max: 0.95, step: 0.01, format, ...bound("eccentricity") }),
  );
}

function mount(element: HTMLElement, kd: Library): MountedView {
  const methods = kd.methods();
  const race = new Race(kd, methods.filter(({ name }) => FIRST_METHODS.includes(name)));
  const surface = new Surface("One body for each method, in orbit around a central mass");
  const webgl = surface.webgl();
  const picture: Picture = webgl ? new DeepPicture(surface, webgl) : new FlatPicture(surface);
  surface.element.append(hint(picture.help));
  const beacons = new Beacons(surface);
  const chart = new DriftChart();
  const time = readout("Simulated time");
  const steps = readout("Steps taken");
  const roster = new Roster(methods, FIRST_METHODS, (method, on) => {
    if (on) race.add(method);
    else race.remove(method);
    roster.setLanes(race.lanes);
  });
  const reset = () => {
    race.reset();
    picture.setOrbit(trueOrbit(kd, race.orbit));
  };
  roster.setLanes(race.lanes);
  reset();
  layout(
    element,
    [surface, chart],
    [
      playControls(race, reset),
      orbitControls(race.orbit, reset),
      section("Energy drift", roster, time, steps),
      section("How it works", hint(HOW_IT_WORKS), roster.notes),
    ],
  );

  return {
    frame(nowMs) {
      const alpha = race.tick(nowMs);
      beacons.draw(race.lanes, picture.draw(race.lanes, alpha));
      chart.draw(race.lanes, race.orbit.dt, race.steps);
      roster.update(race.lanes);
      time.value = (race.steps * race.orbit.dt).toFixed(2);
      steps.value = race.steps.toLocaleString("en");
    },
    show: () => race.resync(),
    destroy() {
      for (const part of [chart, picture, race]) part.destroy?.();
    },
  };
}

export const view: View = { title: "Race", mount };
