import { mkdir, readFile } from 'node:fs/promises';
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

/** Replaces what `readText` gave, keeping the byte order mark that it took off. */
export async function rewriteText(file: string, text: string): Promise<void> {
  const hadMark = (await readFile(file)).toString('utf8', 0, 3) === '\uFEFF';
  await writeText(file, hadMark ? `\uFEFF${text}` : text);
}
