import { execFileSync } from 'node:child_process';

/** Live processes, with their command lines. code-server runs only where there is a `ps`. */
export function processes() {
  const table = execFileSync('ps', ['-axww', '-o', 'pid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^\s*(\d+) [^Z\s]\S*\s+(.*)$/gm)].map(([, pid, args]) => ({
    pid: Number(pid),
    args,
  }));
}

export const stillRunning = (pids) => processes().filter(({ pid }) => pids.includes(pid));
