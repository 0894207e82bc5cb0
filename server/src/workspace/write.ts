import { statSync, writeFileSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../formats/errors.ts';
import { causeOf, encodeLike } from './files.ts';

// Node ignores this signal, so that a write past the limit on file size merely fails. The library would die of it.
process.on('SIGXFSZ', () => {});

/** Renaming onto a device or a pipe would put a file in its place. */
export function requirePlainFile(file: string): void {
  let entry;
  try {
    entry = statSync(file);
  } catch {
    return;
  }
  if (entry.isFile()) return;
  throw new InputError(`Cannot write ${file}: it is a ${entry.isDirectory() ? 'folder' : 'device or pipe'}.`);
}

/** Writes the whole text or nothing, making the folder if need be. */
export async function writeText(
  file: string,
  text: string | Uint8Array,
  options: { mode?: number; fsync?: boolean } = {},
): Promise<void> {
  requirePlainFile(file);
  try {
    await mkdir(dirname(file), { recursive: true });
    // The library takes a short write, as on a full disk, for a whole one. `writeFile` does not.
    await writeFileAtomic(file, '', { ...options, tmpfileCreated: (draft) => writeFile(draft, text) });
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${causeOf(error)}.`);
  }
}

/** For a process that is leaving, and has nobody to tell of a failure. */
export function writeTextAtExit(file: string, text: string): void {
  try {
    writeFileAtomic.sync(file, '', { tmpfileCreated: (draft) => writeFileSync(draft, text) });
  } catch {
    // The file stays as it was.
  }
}

/** Replaces what `readText` gave, in the encoding and with the byte order mark that the file had. */
export async function rewriteText(file: string, text: string): Promise<void> {
  await writeText(file, encodeLike(await readFile(file), text));
}
