import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { digestOf } from '../../agent/digest.ts';
import { PortablePaths } from '../../agent/portable-paths.ts';
import type { JobContext } from '../../formats/job.ts';
import type { Target } from '../../formats/target.ts';
import { isInside } from '../../workspace/files.ts';
import { serverOrigin } from '../../workspace/server-origin.ts';
import { CODE_FILE } from '../../workspace/watched-files.ts';

const NOT_OWN = '**/{node_modules,venv,site-packages,vendor,target,coverage}/**';

/** Of how the server is reached and of its code in the workspace, the same in another clone. */
export async function serverDigest(root: string, { launch }: Target, context: JobContext): Promise<string> {
  if (launch.transport !== 'stdio') return digestOf(context.redact(launch.url));
  const isFile = (path: string): boolean => {
    try {
      return statSync(path).isFile();
    } catch {
      // Most arguments are no path at all.
      return false;
    }
  };
  const program = resolve(launch.cwd, launch.command);
  const start = serverOrigin(root, launch)?.start;
  const folder = start !== undefined && isFile(start) ? dirname(start) : start;
  const near =
    folder === undefined
      ? []
      : await glob('**', { cwd: folder, absolute: true, ignore: NOT_OWN, followSymbolicLinks: false });
  // Other files among the arguments are often the server's data, which a run itself may change.
  const named = launch.args
    .map((word) => resolve(launch.cwd, word))
    .filter((path) => /\.(jar|dll|wasm)$/.test(path) || CODE_FILE.test(path));
  const files = [
    ...(isInside(root, program) ? [program] : []),
    ...named,
    ...near.filter((path) => CODE_FILE.test(path)).sort(),
  ];
  const code = createHash('sha256');
  for (const file of files.filter(isFile))
    for await (const chunk of createReadStream(file)) code.update(chunk as Buffer);
  return digestOf([PortablePaths.ofWorkspace(root).hide(context.redact(launch.args)), code.digest('hex')]);
}
