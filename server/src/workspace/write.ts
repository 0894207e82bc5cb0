import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from '../formats/errors.ts';

/** Writes the whole text or nothing, making the folder if need be. */
export async function writeText(
  file: string,
  text: string,
  options: { mode?: number; fsync?: boolean } = {},
): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, text, options);
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}.`);
  }
}
