import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../formats/errors.ts';
import type { Host } from '../formats/host.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import type { StdioLaunch } from '../formats/target.ts';
import { Child, describeEnding, type Ending } from '../mcp/child.ts';
import { signalGroup } from '../mcp/process-tree.ts';
import { settledWithin } from '../mcp/wait.ts';
import { secretsIn } from '../workspace/secrets.ts';
import { Recording, workspaceOf } from './record/recording.ts';
import { Tap } from './record/tap.ts';
import { runJob } from './run-job.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** For the server to leave by itself. Hosts give it about two seconds. */
const GRACE_MS = 1500;
/** After the host's last word, for the answers that it is still owed. */
const OWED_MS = 30_000;
const DRAIN_MS = 500;
/** As a shell has them. */
const NOT_STARTED = { ENOENT: 127, other: 126 };

export interface RecordRequest {
  command: readonly string[];
  /** The workspace whose local folder keeps the recording. */
  root?: string;
  /** In place of the name that the server gives itself. */
  name?: string;
  warn(text: string): void;
}

/** How the server ended, and so how we are to. */
export interface Departure {
  code: number;
  signal?: NodeJS.Signals;
}

/** Stands between this process's stdio and a server until the server's whole tree has ended. */
export async function record({ command: words, root, name, warn }: RecordRequest): Promise<Departure> {
  const [command = '', ...args] = words;
  const env = process.env as Record<string, string>;
  const launch: StdioLaunch = { transport: 'stdio', command, args, cwd: process.cwd(), env };
  const recording = new Recording(root ?? workspaceOf(words, launch.cwd), warn);
  let departure: Departure = { code: NOT_STARTED.other };
  const work = async (context: JobContext): Promise<JobResult<never>> => {
    for (const secret of secretsIn(words, env)) context.keepSecret(secret);
    const { ending, wasAsked } = await relay(launch, new Tap(context, name), context);
    departure = departureOf(ending);
    const told = `The server ${describeEnding(ending, launch)}.`;
    if (!ending.started) warn(context.redact(told));
    return departure.code === 0 || wasAsked
      ? { exitCode: EXIT.passed }
      : { exitCode: EXIT.unreachable, error: told };
  };
  // Stdin is the host's, so there is nobody to ask.
  const environment = { host: {} as Host, signal: new AbortController().signal };
  const { exitCode, error } = await runJob('record', work, {
    ...environment,
    onEvent: (event) => recording.write(event),
  });
  if (exitCode === EXIT.badInput) warn(error!);
  await recording.close();
  return departure;
}

async function relay(
  launch: StdioLaunch,
  tap: Tap,
  context: JobContext,
): Promise<{ ending: Ending; wasAsked: boolean }> {
  const child = new Child(launch, context);
  const { pid, stdin, stdout, stderr } = child.process;
  if (pid === undefined) return { ending: await child.ended, wasAsked: false };
  const dismissWatchdog = watchOver(pid);
  const closed = new Promise((resolve) => child.process.once('close', resolve));

  // Each stream's first listener passes it on, so the other side never waits for the recording.
  const releases = [pass(process.stdin, stdin), pass(stdout, process.stdout), pass(stderr, process.stderr)];
  tap.frames(process.stdin, 'sent');
  tap.frames(stdout, 'received');
  tap.stderr(stderr);

  let wasAsked = false;
  const endWithin = async (owedMs: number): Promise<void> => {
    wasAsked = true;
    await nextTurn();
    const deadline = performance.now() + owedMs;
    // A server that waits for the host to read has not finished speaking.
    while ((tap.isAwaited || stdout.isPaused()) && performance.now() < deadline) await sleep(50);
    await sleep(GRACE_MS);
    await child.stop();
  };
  const hostLeft = (owedMs: number): void => {
    stdin.end();
    void endWithin(owedMs);
  };
  process.stdin.once('end', () => hostLeft(OWED_MS)).on('error', () => hostLeft(0));
  process.stdout.once('error', () => hostLeft(0));
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      signalGroup({ pid }, signal);
      void endWithin(0);
    });
  }

  const ending = await child.ended;
  // What the server wrote last may still be in the pipes, behind a slow host.
  for (const release of releases) release();
  await settledWithin(closed, DRAIN_MS);
  await child.stop();
  dismissWatchdog();
  return { ending, wasAsked };
}

/** Copies bytes at the reader's pace. Yields a function that stops waiting for the reader. */
function pass(from: Readable, to: Writable): () => void {
  let isPaced = true;
  const release = (): void => {
    isPaced = false;
    from.resume();
  };
  from.on('data', (chunk: Buffer) => void (!to.write(chunk) && isPaced && from.pause()));
  to.on('drain', () => from.resume()).on('error', release);
  return release;
}

/** A host may kill us outright, which no handler sees. Then this shell's pipe closes, and it ends the server's group. */
function watchOver(group: number): () => void {
  if (process.platform === 'win32') return () => {};
  const script = 'read -r line; kill -s TERM -- "-$0"; sleep 1; kill -s KILL -- "-$0"';
  const shell = spawn('/bin/sh', ['-c', script, String(group)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => {}); // An image with no shell goes without.
  return () => void shell.kill('SIGKILL');
}

function departureOf(ending: Ending): Departure {
  if (!ending.started) return { code: NOT_STARTED[ending.error.code === 'ENOENT' ? 'ENOENT' : 'other'] };
  const { code, signal } = ending;
  return signal ? { code: 128 + constants.signals[signal], signal } : { code: code ?? 0 };
}
