import { mkdirSync, statSync, writeFileSync } from 'node:fs';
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
