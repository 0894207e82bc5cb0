import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_FOLDER } from '../formats/names.ts';

export type LocalPart = 'catalogs' | 'traces' | 'cassettes' | 'runs' | 'tries' | 'recordings' | 'imports';

export function localPath(root: string, part: LocalPart): string {
  return join(root, LOCAL_FOLDER, part);
}

/** Makes a part of the folder that holds payloads, which git ignores and only the owner can read. */
export function makeLocalPart(root: string, part: LocalPart): string {
  const folder = localPath(root, part);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const ignoreFile = join(root, LOCAL_FOLDER, '.gitignore');
  // A full disk or a kill may have left it empty.
  if (!statSync(ignoreFile, { throwIfNoEntry: false })?.size) writeFileSync(ignoreFile, '*\n');
  return folder;
}

/** The time, as a part of a file's name that sorts by age. */
export function timeStamp(): string {
  return new Date().toISOString().replace(/[:.]/g, '-');
}

/** Removes the oldest entries of that name, so that there are `most` once another is added. */
export function makeRoom(folder: string, name: RegExp, most: number): void {
  const ours = readdirSync(folder).filter((entry) => name.test(entry));
  for (const entry of ours.sort().slice(0, 1 - most))
    rmSync(join(folder, entry), { recursive: true, force: true });
}
