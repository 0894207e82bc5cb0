import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../formats/errors.ts';
import { MAX_BYTES, tooLarge } from '../formats/limits.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: "it would pass the system's limit on the size of a file",
};

/** Why a file could not be read or written. */
export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

/** Windows PowerShell's `>` and Notepad's "Unicode" write UTF-16, always with its byte order mark. */
function encodingOf(bytes: Buffer): string {
  return { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
}

function decode(bytes: Buffer, shownAs: string): string {
  const encoding = encodingOf(bytes);
  let text = new TextDecoder(encoding).decode(bytes);
  if (text.slice(0, 100).includes('\0'))
    throw new InputError(`Cannot read ${shownAs}: it is not UTF-8 text.`);
  if (!text.includes('\uFFFD')) return text;
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    text = text.slice(0, text.indexOf('\uFFFD'));
    const place = `${text.split('\n').length}:${text.length - text.lastIndexOf('\n')}`;
    throw new InputError(`Cannot read ${shownAs}:${place}: it is not UTF-8 text. Save it as UTF-8.`);
  }
}

export function encodeLike(earlier: Buffer, text: string): Buffer {
  const encoding = encodingOf(earlier);
  if (encoding === 'utf-8')
    return Buffer.from(earlier.toString('utf8', 0, 3) === '\uFEFF' ? `\uFEFF${text}` : text);
  const bytes = Buffer.from(`\uFEFF${text}`, 'utf16le');
  return encoding === 'utf-16le' ? bytes : bytes.swap16();
}

/** A pipe has no size, so it is measured as it comes. */
async function drain(stream: AsyncIterable<Buffer>, shownAs: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > MAX_BYTES) throw tooLarge(shownAs);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The file's text without a byte order mark, or undefined if there is no such file. */
export async function readTextIfPresent(file: string, shownAs: string = file): Promise<string | undefined> {
  try {
    const entry = await stat(file);
    if (entry.size > MAX_BYTES) throw tooLarge(shownAs);
    return decode(await (entry.isFile() ? readFile(file) : drain(createReadStream(file), shownAs)), shownAs);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new InputError(`Cannot read ${shownAs}: ${causeOf(error)}.`);
  }
}

export async function readText(file: string, shownAs: string = file): Promise<string> {
  const text = await readTextIfPresent(file, shownAs);
  if (text === undefined) throw new InputError(`Cannot read ${shownAs}: ${CAUSES.ENOENT}.`);
  return text;
}

/** A file that a command was given, where "-" is the standard input. */
export async function readInput(root: string, name: string): Promise<string> {
  if (name !== '-') return readText(resolve(root, name), name);
  return decode(await drain(process.stdin, 'The standard input'), 'the standard input');
}

export function isInside(root: string, file: string): boolean {
  const path = relative(root, file);
  return path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path);
}

/** A file's name as findings give it. */
export function workspacePath(root: string, file: string): string {
  return isInside(root, file) ? relative(root, file).replaceAll(sep, '/') : file;
}
