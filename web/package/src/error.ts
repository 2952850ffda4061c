import type { Code } from "./generated/types.js";

/** What every failure throws. Branch on `code`; the message names the cause, and its wording may change. */
export class KickdriftError extends Error {
  override readonly name = "KickdriftError";

  constructor(
    message: string,
    readonly code: Exclude<Code, "ok"> = "invalid",
  ) {
    super(message);
  }
}
