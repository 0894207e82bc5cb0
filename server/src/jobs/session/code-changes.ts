import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../formats/target.ts';
import { workspacePath } from '../../workspace/files.ts';
import { serverOrigin } from '../../workspace/server-origin.ts';
import { readSources } from '../../workspace/source-files.ts';

/**
 * Yields a function that names a file of the server's code that has changed since now. A build that writes the
 * same bytes again is no change: a restart would cost the server its state.
 * There is none for a server that we do not start, or that is not the workspace's own.
 */
export function watchCode(root: string, { launch }: Target): () => Promise<string | undefined> {
  const origin = launch.transport === 'stdio' ? serverOrigin(root, launch) : undefined;
  if (!origin) return async () => undefined;
  const since = Date.now() + 1; // A file's time has fractions.
  const isTouched = (file: string): boolean => {
    const stats = statSync(join(root, file), { throwIfNoEntry: false });
    // A file from the future would restart the server for every call.
    return stats !== undefined && stats.isFile() && stats.mtimeMs > since && stats.mtimeMs <= Date.now() + 1;
  };
  const digestOf = (file: string): string | undefined => {
    try {
      return createHash('sha256')
        .update(readFileSync(join(root, file)))
        .digest('hex');
    } catch {
      return undefined;
    }
  };
  const start = workspacePath(root, origin.start);
  const known = readSources(root, start).then(({ files }) =>
    [...files.map(({ file }) => file), start].map((file) => ({
      file,
      digest: isTouched(file) ? '' : digestOf(file),
    })),
  );
  known.catch(() => {});
  return async () =>
    (await known).find(({ file, digest }) => isTouched(file) && digestOf(file) !== digest)?.file;
}
