// Which rows of a scene are followed with a line, and which belong to a swarm that is drawn as specks.

const MOST_FOLLOWED = 14;
const MOST_SWARMS = 7;
const FENCE_SAMPLES = 256;
const FENCE_QUANTILE = 0.8;
const FENCE_WIDTH = 2.5;

export interface Cast {
  followed: { name: string; row: number }[];
  /** Rows named NAME.0 and on, if they are too many to follow. */
  swarms: { name: string; rows: number[] }[];
}

export function castOf(names: readonly string[], isSpatial: boolean): Cast {
  const families = new Map<string, number[]>();
  names.forEach((name, row) => {
    const family = isSpatial ? /^(.*)\.\d+$/s.exec(name)?.[1] : undefined;
    if (family === undefined) return;
    if (!families.has(family)) families.set(family, []);
    families.get(family)?.push(row);
  });
  const all = Array.from(families, ([name, rows]) => ({ name, rows }));
  const swarms = all.filter(({ rows }) => rows.length > MOST_FOLLOWED);
  const swarming = new Set(swarms.flatMap(({ rows }) => rows));
  const single = names.map((name, row) => ({ name, row })).filter(({ row }) => !swarming.has(row));
  return { followed: single.slice(0, MOST_FOLLOWED), swarms: swarms.slice(0, MOST_SWARMS) };
}

function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * values.length)] ?? 0;
}

/** The rows that stray far from the bulk of their swarm. A picture that held them would shrink the rest. */
export function straysOf({ swarms }: Cast, points: Float64Array): Set<number> {
  const x = (row: number) => points[2 * row] ?? 0;
  const y = (row: number) => points[2 * row + 1] ?? 0;
  const rows = swarms.flatMap((swarm) => swarm.rows);
  const sample = rows.filter((_, i) => i % Math.ceil(rows.length / FENCE_SAMPLES) === 0);
  const [midX, midY] = [quantile(sample.map(x), 0.5), quantile(sample.map(y), 0.5)];
  const distance = (row: number) => Math.hypot(x(row) - midX, y(row) - midY);
  const fence = FENCE_WIDTH * quantile(sample.map(distance), FENCE_QUANTILE);
  return new Set(rows.filter((row) => distance(row) > fence));
}
