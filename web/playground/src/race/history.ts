const MOST_POINTS = 1024;

/** The least and the greatest of some values, in the order in which they came. */
function extremes(values: number[]): number[] {
  const least = Math.min(...values);
  const greatest = Math.max(...values);
  return values.indexOf(least) < values.indexOf(greatest) ? [least, greatest] : [greatest, least];
}

/** A series of any length in bounded room. It thins itself by keeping extremes, so no peak is lost. */
export class History {
  points: number[] = [];
  /** How many of the values each point stands for. */
  stride = 1;
  private pending: number[] = [];
  private pendingCount = 0;

  push(value: number): void {
    this.pending = extremes([...this.pending, value]);
    if (++this.pendingCount < 2 * this.stride) return;
    this.points.push(...this.pending);
    this.pending = [];
    this.pendingCount = 0;
    if (this.points.length < MOST_POINTS) return;
    this.points = this.points.flatMap((_, i, all) => (i % 4 ? [] : extremes(all.slice(i, i + 4))));
    this.stride *= 2;
  }
}
