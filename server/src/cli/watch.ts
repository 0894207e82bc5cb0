import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch as watchPaths } from 'chokidar';
import { EXIT } from '../formats/errors.ts';
import { CASE_FILES, CONFIG_FILE, PROBE_MANIFEST_FILE } from '../formats/names.ts';
import { isNamed } from '../workspace/find-files.ts';
import { NOT_WATCHED, WATCHED_FILE } from '../workspace/watched-files.ts';
import { exit, printAside } from './output.ts';

/** Editors save in several steps. */
const SETTLE_MS = 50;

/** Runs now and after each change to `files`, or with none named to the folder's source, until Ctrl-C. */
export async function watch(files: readonly string[], run: () => Promise<number>): Promise<never> {
  const named = files.map((file) => resolve(file));
  const areFiles = named.length > 0 && named.every(existsSync);
  // Cases, probes and settings are checked against a catalog or a server, which may change too.
  const readsOthers = named.some((path) => isNamed(path, [CONFIG_FILE, PROBE_MANIFEST_FILE, ...CASE_FILES]));
  const roots = areFiles ? [...named, resolve(readsOthers ? '.' : CONFIG_FILE)] : [process.cwd()];
  const watcher = watchPaths(roots, {
    ignoreInitial: true,
    ignored: (path, stats) =>
      !roots.includes(resolve(path)) &&
      stats !== undefined &&
      (stats.isDirectory()
        ? NOT_WATCHED.test(basename(path)) && !roots.some((root) => root.startsWith(resolve(path)))
        : !WATCHED_FILE.test(path)),
  });
  await once(watcher, 'ready');
  for (;;) {
    // Listening from before the run, so that a save during it is not missed.
    const changed = new Promise((done) => watcher.once('all', done));
    if ((await run()) === EXIT.cancelled) return exit(EXIT.cancelled);
    printAside('Watching for changes. Ctrl-C ends it.');
    await changed;
    await sleep(SETTLE_MS);
    if (process.stdout.isTTY) console.clear();
  }
}
