import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** Inherited by all descendants, so that one which leaves the process group is still found. */
export const MARKER_VARIABLE = 'MCP_ASSAY_PROCESS';

/** A process that leads its own group, and everything that it started. */
export interface ProcessTree {
  pid: number;
  marker?: string;
  /** Our own uptime at its start, in seconds. */
  startedAt?: number;
}

export interface TreeMember {
  pid: number;
  name: string;
}

/** The processes of the tree that still run. On Windows they cannot be listed, and this is empty. */
export function membersOf(tree: ProcessTree): TreeMember[] {
  if (process.platform === 'win32') return [];
  return process.platform === 'linux' ? membersInProc(tree) : membersInPs(tree);
}

/** Ids are handed out in order, and cannot go all the way round in this many seconds. */
const TOO_SHORT_FOR_A_LAP = 1;
/** Ends with the newest id. A sandbox may hide it. */
const LOAD_FILE = '/proc/loadavg';

/** Spares a short job the reading of every older process. */
function lowestMemberId({ pid, startedAt = -Infinity }: ProcessTree): number {
  if (process.uptime() - startedAt > TOO_SHORT_FOR_A_LAP || !existsSync(LOAD_FILE)) return 0;
  const newest = Number(readFileSync(LOAD_FILE, 'utf8').split(' ').at(-1));
  return newest >= pid ? pid : 0;
}

function membersInProc(tree: ProcessTree): TreeMember[] {
  const { pid: leader, marker } = tree;
  const ids = readdirSync('/proc');
  const lowest = lowestMemberId(tree);
  return ids.flatMap((pid) => {
    if (!(Number(pid) >= lowest)) return [];
    try {
      const [, name = '', state, group] = /\((.*)\) (\S) \d+ (\d+)/s.exec(
        readFileSync(`/proc/${pid}/stat`, 'utf8'),
      )!;
      const belongs =
        Number(group) === leader ||
        (marker !== undefined &&
          readFileSync(`/proc/${pid}/environ`).includes(`${MARKER_VARIABLE}=${marker}`));
      return belongs && state !== 'Z' ? [{ pid: Number(pid), name }] : [];
    } catch {
      return []; // Gone by now, or another user's.
    }
  });
}

function membersInPs({ pid: leader, marker }: ProcessTree): TreeMember[] {
  const table = spawnSync('ps', ['-axEww', '-o', 'pid=,pgid=,stat=,command='], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return (table.stdout ?? '').split('\n').flatMap((row) => {
    const [pid, group, state, name = ''] = row.trim().split(/\s+/, 4);
    const belongs =
      Number(group) === leader || (marker !== undefined && row.includes(`${MARKER_VARIABLE}=${marker}`));
    return belongs && !state?.startsWith('Z') ? [{ pid: Number(pid), name }] : [];
  });
}

export function signalGroup({ pid }: ProcessTree, signal: NodeJS.Signals): void {
  signalProcess(-pid, signal);
}

/** Synchronous, so that it also works while we exit. */
export function killTree(tree: ProcessTree): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(tree.pid), '/T', '/F'], { windowsHide: true });
    return;
  }
  signalGroup(tree, 'SIGKILL');
  for (const { pid } of membersOf(tree)) signalProcess(pid, 'SIGKILL');
}

function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
