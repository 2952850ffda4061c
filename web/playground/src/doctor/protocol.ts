// What the page and the doctor's worker say to each other: one case, then progress, then one answer.
import type { Examination, TimeChoice } from "kickdrift/internal";

export type Case = { scene: string } | { files: File[]; time: TimeChoice };
export type Message = { progress: number } | Examination;
