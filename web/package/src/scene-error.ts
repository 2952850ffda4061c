import { KickdriftError } from "./error.js";

/** Lines and columns count from 1. Columns count characters. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

export const NOWHERE: Place = { line: 0, column: 0 };

/** A fault in a scene's text, or a run that failed. `line` and `column` are 0 if it has no place. */
export class SceneError extends KickdriftError {
  readonly line: number;
  readonly column: number;

  /** `reason` is the message without the place. */
  constructor(
    readonly reason: string,
    { line, column }: Place = NOWHERE,
  ) {
    super(line ? `line ${line}, column ${column}: ${reason}` : reason);
    this.line = line;
    this.column = column;
  }
}
