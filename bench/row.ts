/** One measurement, beside the least that the same work could cost. */
export interface Row {
  name: string;
  ours_ms: number;
  /** What the floor is, in words. */
  floor: string;
  floor_ms: number;
}

/** The median time of some runs, after one that is not counted. */
export async function medianMs(runs: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    const start = performance.now();
    await work();
    if (run > 0) times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1]!;
}
