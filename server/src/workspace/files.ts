import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { InputError, messageOf } from '../formats/errors.ts';
import { MAX_BYTES, tooLarge } from '../formats/limits.ts';

/** The file's text without a byte order mark, or undefined if there is no such file. */
export async function readTextIfPresent(file: string, shownAs: string = file): Promise<string | undefined> {
  try {
    if ((await stat(file)).size > MAX_BYTES) throw tooLarge(shownAs);
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    const cause = code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not UTF-8 text' : messageOf(error);
    throw new InputError(`Cannot read ${shownAs}: ${cause}.`);
  }
}

export async function readText(file: string, shownAs: string = file): Promise<string> {
  const text = await readTextIfPresent(file, shownAs);
  if (text === undefined) throw new InputError(`Cannot read ${shownAs}: there is no such file.`);
  return text;
}

export function isInside(root: string, file: string): boolean {
  const path = relative(root, file);
  return path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path);
}

/** A file's name as findings give it. */
export function workspacePath(root: string, file: string): string {
  return isInside(root, file) ? relative(root, file).replaceAll(sep, '/') : file;
}
