// Times the sides in turn and prints how they compare, in the manner of bench/harness.c.

/** One program's way to do the work. */
export interface Side {
  name: string;
  /** Does the work once. Only what it passes to `timed` counts. */
  run(timed: (part: () => void) => void): { error: number; note?: string };
}

export interface Work {
  title: string;
  errorMeaning: string;
  /** A side with a larger error has not done the work. */
  errorLimit: number;
  steps: number;
  target: number;
}

const rounds = 5;

function runOnce(side: Side) {
  let ms = 0;
  const outcome = side.run((part) => {
    const start = performance.now();
    part();
    ms += performance.now() - start;
  });
  return { name: side.name, ms, ...outcome };
}

function printRow(name: string, ms: string, msPerStep: string, error: string, note = ""): void {
  const row = `  ${name.padEnd(36)}${ms.padStart(10)}${msPerStep.padStart(10)}${error.padStart(10)}  ${note}`;
  console.log(row.trimEnd());
}

/** Each side runs once a round, so that all meet the same noise, and its best time counts. */
export function compare(work: Work, ours: Side, peer: Side): void {
  console.log(`\n${work.title}\n  Best of ${rounds}. Error: ${work.errorMeaning}.\n`);
  const best = [runOnce(ours), runOnce(peer)] as const;
  for (let round = 1; round < rounds; round++) {
    best[0].ms = Math.min(best[0].ms, runOnce(ours).ms);
    best[1].ms = Math.min(best[1].ms, runOnce(peer).ms);
  }
  printRow("", "ms", "ms/step", "error");
  for (const { name, ms, error, note } of best) {
    printRow(name, ms.toFixed(2), (ms / work.steps).toFixed(3), error.toExponential(2), note);
  }

  const ratio = best[1].ms / best[0].ms;
  const met = ratio >= work.target && best[0].error <= work.errorLimit;
  const caveats = best
    .filter((side) => !(side.error <= work.errorLimit))
    .map((side) => ` (the error of ${side.name} is above ${work.errorLimit})`);
  const verdict = `target ${work.target}x, ${met ? "met" : "MISSED"}${caveats.join("")}`;
  console.log(`\n  ${ours.name} against ${peer.name}: ${ratio.toFixed(2)}x, ${verdict}`);
}
