import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../formats/target.ts';
import { workspacePath } from '../../workspace/files.ts';
import { serverOrigin } from '../../workspace/server-origin.ts';
import { readSources } from '../../workspace/source-files.ts';

/**
 * Yields a function that names a file of the server's code that has been saved or rebuilt since now.
 * There is none for a server that we do not start, or that is not the workspace's own.
 */
export function watchCode(root: string, { launch }: Target): () => Promise<string | undefined> {
  const origin = launch.transport === 'stdio' ? serverOrigin(root, launch) : undefined;
  if (!origin) return async () => undefined;
  const since = Date.now() + 1; // A file's time has fractions.
  const start = workspacePath(root, origin.start);
  const files = readSources(root, start).then((sources) => [...sources.files.map(({ file }) => file), start]);
  files.catch(() => {});
  return async () =>
    (await files).find((file) => {
      const stats = statSync(join(root, file), { throwIfNoEntry: false });
      // A file from the future would restart the server for every call.
      return stats?.isFile() && stats.mtimeMs > since && stats.mtimeMs <= Date.now() + 1;
    });
}
