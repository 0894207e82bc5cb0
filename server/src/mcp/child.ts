import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import spawn from 'cross-spawn';
import type { JobContext } from '../formats/job.ts';
import type { StdioLaunch } from '../formats/target.ts';
import {
  killTree,
  MARKER_VARIABLE,
  membersOf,
  signalGroup,
  type ProcessTree,
  type TreeMember,
} from './process-tree.ts';
import { settledWithin } from './wait.ts';

const GRACE_MS = 500;
/** A descendant may hold the pipes open after the process itself has gone. */
const DRAIN_MS = 100;

export type Ending =
  | { started: true; code: number | null; signal: NodeJS.Signals | null }
  | { started: false; error: NodeJS.ErrnoException };

const running = new Set<ProcessTree>();
process.on('exit', () => running.forEach(killTree));

/** A user's process in a group of its own. Its whole tree ends with `stop`, or at the latest with us. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** Settles once the process has gone and its output has been read. */
  readonly ended: Promise<Ending>;
  private readonly tree?: ProcessTree;
  private stopping?: Promise<void>;

  constructor(
    { command, args, cwd, env }: StdioLaunch,
    private readonly context: JobContext,
  ) {
    const marker = `${process.pid}-${process.hrtime.bigint()}`;
    const child = spawn(command, args, {
      cwd,
      env: { ...env, [MARKER_VARIABLE]: marker },
      detached: process.platform !== 'win32',
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    this.process = child;
    child.stdin.on('error', () => {}); // A closed pipe shows as the process's end.
    this.ended = new Promise((resolve) => {
      child.once('error', (error) => resolve({ started: false, error }));
      child.once('exit', (code, signal) => {
        const done = (): void => {
          clearTimeout(timer);
          resolve({ started: true, code, signal });
        };
        const timer = setTimeout(done, DRAIN_MS);
        child.once('close', done);
      });
    });
    if (child.pid === undefined) return;
    this.tree = { pid: child.pid, marker, startedAt: process.uptime() };
    running.add(this.tree);
    context.emit({ type: 'process', pid: child.pid, status: 'started', marker });
  }

  /** What still runs of the tree. */
  members(): TreeMember[] {
    return this.tree ? membersOf(this.tree) : [];
  }

  stop(): Promise<void> {
    return (this.stopping ??= this.endTree());
  }

  private async endTree(): Promise<void> {
    if (!this.tree) return;
    // Windows finds the descendants through their parent, so that must not be asked to leave first.
    if (process.platform !== 'win32') {
      this.process.stdin.end();
      signalGroup(this.tree, 'SIGTERM');
      await settledWithin(this.ended, GRACE_MS);
    }
    killTree(this.tree);
    running.delete(this.tree);
    await settledWithin(this.ended, GRACE_MS);
    for (const stream of this.process.stdio) stream?.destroy();
    this.context.emit({ type: 'process', pid: this.tree.pid, status: 'ended' });
  }
}

export function describeEnding(ending: Ending, { command, cwd }: StdioLaunch): string {
  if (ending.started)
    return ending.signal ? `was ended by ${ending.signal}` : `exited with status ${ending.code}`;
  const causes: Record<string, string> = {
    ENOENT: `"${command}" was not found, on the PATH or from ${cwd}`,
    EACCES: `"${command}" is not executable`,
  };
  return `could not be started: ${causes[ending.error.code ?? ''] ?? ending.error.message}`;
}
