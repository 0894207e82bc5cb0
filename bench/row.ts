import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const CLI = join(import.meta.dirname, '../dist/cli.js');
/** No further run of one measurement begins after this long. */
export const BUDGET_MS = 2000;
export const FRAME = { floor: 'one frame at 60 Hz', floor_ms: 1000 / 60 };

export interface Timing {
  ms: number;
  /** Of the timed process alone, where Linux tells it. */
  peak_mb?: number;
}

/** One measurement, beside the least that the same work could cost. */
export interface Row extends Timing {
  name: string;
  /** What the floor is, in words. */
  floor: string;
  floor_ms: number;
  /** The most that it should take: as a time, as a multiple of the floor, or as a time above it. */
  target?: { ms: number } | { ratio: number } | { added_ms: number };
  /** Other tools' times for the same work. */
  peers?: { name: string; ms: number }[];
}

/** The folders that the benchmark was given. */
export interface Folders {
  corpus?: string;
  peers?: string;
}

export const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1]!;

/** The median time of some runs, after one that is not counted. Slow work gets fewer runs. */
export async function medianMs(runs: number, work: () => unknown): Promise<number> {
  await work();
  const times: number[] = [];
  const deadline = performance.now() + BUDGET_MS;
  do {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  } while (times.length < runs && performance.now() < deadline);
  return median(times);
}

/** Removed when the part's process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-assay-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
