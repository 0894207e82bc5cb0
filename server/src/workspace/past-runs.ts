import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../formats/errors.ts';
import type { RunReport } from '../formats/run-report.ts';
import { readText } from './files.ts';
import { localPath } from './local-folder.ts';
import { findTrace } from './trace-file.ts';

/** When the run ended, and its process. */
export const RUN_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z-(\d+)\.run\.json$/;
/** A trace is opened just before its run notes the time. */
const TRACE_LEAD_MS = 60_000;

/** The names of the kept reports, newest first. */
export function pastRunNames(root: string): string[] {
  const folder = localPath(root, 'runs');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => RUN_NAME.test(name))
    .sort()
    .reverse();
}

export function pidOfRun(name: string): number {
  return Number(RUN_NAME.exec(name)?.[1]);
}

/** The report of the last run that this process made, if that got as far as one. */
export function findPastRun(root: string, pid: number): string | undefined {
  const trace = findTrace(root, 'run', pid);
  return trace && pastRunNames(root).find((name) => pidOfRun(name) === pid && name > basename(trace));
}

export async function readPastRun(root: string, name: string): Promise<RunReport> {
  if (!RUN_NAME.test(name)) throw new InputError(`${name} is no kept run.`);
  const { readRunReport } = await import('../report/run-read.ts');
  return readRunReport(name, await readText(join(localPath(root, 'runs'), name), name));
}

export async function readRunFile(root: string, file: string): Promise<RunReport> {
  const { readRunReport } = await import('../report/run-read.ts');
  return readRunReport(file, await readText(resolve(root, file), file));
}

/** The run's own trace, unless it has been pruned. Process ids come round again, so its time must fit too. */
export function traceOfRun(root: string, name: string, { environment }: RunReport): string | undefined {
  const trace = findTrace(root, 'run', pidOfRun(name));
  const earliest = new Date(Date.parse(environment.started_at ?? '') - TRACE_LEAD_MS).toJSON();
  if (!trace || !earliest) return undefined;
  return basename(trace) >= earliest.replace(/[:.]/g, '-') && basename(trace) < name ? trace : undefined;
}
