// What the Scenes view and its worker say to each other. Every request gets one reply.
import type { Figure, SceneInfo, SceneProgress } from "kickdrift";
import type { Bounds } from "../draw/renderer";
import type { Cast } from "./cast";

/** The line is 0 where the fault has no place in the text. */
export interface Fault {
  reason: string;
  line: number;
  column: number;
}

/** The followed rows at one time: a point (x, y) of each path, or each value and its target. */
export interface Mark {
  time: number;
  pairs: number[];
}

export interface Snapshot {
  time: number;
  progress: SceneProgress;
  drift: number;
  /** Once the run has finished. */
  hash?: string;
  /** What the rest of the run would take at this pace, if the worker ran out of time; otherwise 0. */
  secondsLeft: number;
  /** Of all the motion known so far. */
  bounds: Bounds;
  figures: Figure[];
  /** The x and y of every row, in a scene without figures. */
  points: Float64Array;
  /** Those since the last snapshot. */
  marks: Mark[];
}

export interface Started {
  info: SceneInfo;
  cast: Cast;
  snapshot: Snapshot;
}

export interface Calls {
  start(text: string): Started;
  advance(time: number): Snapshot;
  trace(text: string): Uint8Array<ArrayBuffer>;
}

export type Request = {
  [Name in keyof Calls]: { name: Name; argument: Parameters<Calls[Name]>[0] };
}[keyof Calls];
export type Reply = { result: unknown } | { fault: Fault };

export function tooLarge(evidence: string): string {
  return `the scene is too large for this page: ${evidence}; make it smaller, or use kickdrift run`;
}
