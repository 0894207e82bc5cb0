import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const CLI = join(import.meta.dirname, '../dist/cli.js');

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

/** The median time of a Node process. Findings are no failure. */
export function processMs(cwd: string, args: string[], runs = 7): Promise<number> {
  return medianMs(runs, () => {
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, maxBuffer: Infinity });
    if (status !== 0 && status !== 1) throw new Error(String(stderr));
  });
}

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-assay-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
