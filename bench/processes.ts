import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { BUDGET_MS, median, type Timing } from './row.ts';

const REPORT_STATUS = join(import.meta.dirname, 'report-status.cjs');
export const LISTING = join(import.meta.dirname, 'list-tools.mjs');
const PARSE_FILES = 'for (const file of process.argv.slice(1)) JSON.parse(fs.readFileSync(file, "utf8"))';

export const parsing = (...files: string[]): string[] => ['-e', PARSE_FILES, ...files];

export interface Setting {
  env?: NodeJS.ProcessEnv;
  /** Status 1 with a report is a failure too. */
  mustPass?: boolean;
  /** For each command. */
  budgetMs?: number;
}

/** Not `getrusage`, whose figure starts at the size of the parent process. */
function peakIn(status: string): number | undefined {
  const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(status) ?? [];
  return kilobytes === undefined ? undefined : Number(kilobytes) / 1024;
}

export function peakMb(pid: number): number | undefined {
  return process.platform === 'linux' ? peakIn(readFileSync(`/proc/${pid}/status`, 'utf8')) : undefined;
}

/** One Node process, from its start until its output has been read. */
export async function runNode(
  cwd: string,
  args: string[],
  { env, mustPass }: Setting = {},
): Promise<Timing & { output: Buffer }> {
  const start = performance.now();
  const child = spawn(process.execPath, ['--require', REPORT_STATUS, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const stop = (): unknown => child.kill();
  process.once('exit', stop);
  const [output, errors, status, [code]] = await Promise.all([
    buffer(child.stdout!),
    text(child.stderr!),
    text(child.stdio[3] as Readable),
    once(child, 'exit'),
  ]);
  const ms = performance.now() - start;
  process.off('exit', stop);
  // A crash exits with 1 too, but prints no report.
  if (code !== 0 && (code !== 1 || mustPass || output.length === 0))
    throw new Error(`${args.join(' ')} exited with ${code}: ${errors.trim() || output.subarray(-500)}`);
  return { ms, peak_mb: peakIn(status), output };
}

/** Median times. The commands take turns, so that a change in the machine's load meets them all alike. */
export async function timeInTurns<const Commands extends string[][]>(
  cwd: string,
  commands: Commands,
  setting: Setting = {},
): Promise<{ [At in keyof Commands]: Timing }> {
  const runs = commands.map((): Timing[] => []);
  const spent = (timings: Timing[]): number => timings.reduce((sum, { ms }) => sum + ms, 0);
  const { budgetMs = BUDGET_MS / 2 } = setting;
  const isDue = (timings: Timing[]): boolean => spent(timings) < budgetMs * (timings.length < 3 ? 2 : 1);
  while (runs.some(isDue)) {
    for (const [at, args] of commands.entries())
      if (isDue(runs[at]!)) runs[at]!.push(await runNode(cwd, args, setting));
  }
  return runs.map((timings) => ({
    // Of two runs the faster counts, as the first may have filled a cache.
    ms: timings.length === 2 ? Math.min(...timings.map(({ ms }) => ms)) : median(timings.map(({ ms }) => ms)),
    peak_mb: Math.max(...timings.map(({ peak_mb }) => peak_mb ?? 0)) || undefined,
  })) as { [At in keyof Commands]: Timing };
}

export async function timeNode(cwd: string, args: string[], setting?: Setting): Promise<Timing> {
  return (await timeInTurns(cwd, [args], setting))[0];
}
