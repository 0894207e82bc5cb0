import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../formats/errors.ts';
import type { Json } from '../formats/json.ts';
import { MAX_BYTES } from '../formats/limits.ts';
import { bytesOf, wholeLines } from '../workspace/trace-reader.ts';

/** Below this, reading a file at once is faster than streaming it. */
const SMALL_FILE = 4 * 2 ** 20;
const [NEWLINE, BRACKET] = [10, 91];

/** Python writes NaN and Infinity, and hands leave trailing commas. */
const NEARLY_JSON = /NaN|Infinity|,\s*(?:[}\]]|$)/;
/** Strings are matched so that they are left alone. */
const SLIPS = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|,(?=\s*(?:[}\]]|$))/g;

export interface RecordListener {
  /** For a value of several lines, `line` is one of them. */
  record(value: Json, line: number): void;
  unreadable(line: number): void;
  /** Called between pieces of a long file. */
  pause(): Promise<void>;
}

/** The values of a file, be it JSON Lines, one document, a list of any length, or documents one after another. */
export async function readRecords(file: string, listener: RecordListener): Promise<void> {
  const entry = statSync(file);
  // A pipe has no size, and can be read only once.
  const whole = entry.size < SMALL_FILE ? readFileSync(file) : undefined;
  const chunks = (): AsyncIterable<Buffer> | Buffer[] => (whole ? [whole] : bytesOf(file));
  const opening = whole ?? (await openingOf(file));
  if (opening.subarray(0, 4).includes(0)) throw new InputError('it is not UTF-8 text');

  // Latin-1 has a character for each byte.
  const start = opening.toString('latin1', 0, 1024).search(/[^\s\xef\xbb\xbf]/);
  const end = opening.indexOf(NEWLINE, Math.max(0, start));
  const isOneLine = end < 0 || end === opening.length - 1;
  const first = end < 0 && !whole ? undefined : parse(opening.toString('utf8', 0, end < 0 ? undefined : end));
  if (first !== undefined && isOneLine && whole) return listener.record(first, 1);
  if (first === undefined) {
    const document = whole && (parse(whole.toString()) ?? (await parseRelaxed(whole.toString())));
    if (document !== undefined) return listener.record(document, 1);
    if (await readDocuments(chunks(), opening[start] === BRACKET, listener)) return;
  }
  await readLines(whole ? [whole] : wholeLines(chunks()), listener);
}

/** As far as the end of the first line, unless that is too long to be parsed whole. */
async function openingOf(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of bytesOf(file)) {
    chunks.push(chunk);
    length += chunk.length;
    if (chunk.includes(NEWLINE) || length > MAX_BYTES / 4) break;
  }
  return Buffer.concat(chunks);
}

function parse(text: string): Json | undefined {
  try {
    // Files that were joined have a byte order mark on later lines too.
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text) as Json;
  } catch {
    return NEARLY_JSON.test(text) ? parseMended(text) : undefined;
  }
}

function parseMended(text: string): Json | undefined {
  try {
    const mended = text
      .trim()
      .replace(SLIPS, (found) => (found[0] === '"' ? found : found === ',' ? '' : 'null'));
    return JSON.parse(mended) as Json;
  } catch {
    return undefined;
  }
}

async function parseRelaxed(text: string): Promise<Json | undefined> {
  const { parse: parseJsonc } = await import('jsonc-parser');
  const errors: never[] = [];
  const value = parseJsonc(text.trim(), errors, { allowTrailingComma: true }) as Json;
  return errors.length === 0 ? value : undefined;
}

async function readLines(pieces: AsyncIterable<Buffer> | Buffer[], listener: RecordListener): Promise<void> {
  let line = 0;
  for await (const bytes of pieces) {
    const lines = bytes.toString().split('\n');
    if (lines.at(-1) === '') lines.pop();
    for (const text of lines) {
      const value = parse(text);
      line++;
      if (value !== undefined) listener.record(value, line);
      else if (!/^\s*(?:$|\/\/)/.test(text)) listener.unreadable(line);
    }
    await listener.pause();
  }
}

/** False if not one value could be read. After a fault, the rest of the file counts as one unreadable line. */
async function readDocuments(
  chunks: AsyncIterable<Buffer> | Buffer[],
  isList: boolean,
  listener: RecordListener,
): Promise<boolean> {
  const { JSONParser } = await import('@streamparser/json');
  const parser = new JSONParser({
    paths: [isList ? '$.*' : '$'],
    keepStack: false,
    separator: '',
    stringBufferSize: 65_536,
  });
  let values: Json[] = [];
  let [hasRead, hasFailed] = [false, false];
  parser.onValue = ({ value }) => void (typeof value === 'object' && values.push(value as Json));
  parser.onError = () => void (hasFailed = true);
  let line = 1;
  for await (const chunk of chunks) {
    // A line at a time, so that a fault has a place.
    for (let at = 0; at < chunk.length && !hasFailed;) {
      const end = chunk.indexOf(NEWLINE, at) + 1 || chunk.length;
      parser.write(chunk.subarray(at, end));
      for (const value of values) listener.record(value, line);
      hasRead ||= values.length > 0;
      values = [];
      if (!hasFailed && chunk[end - 1] === NEWLINE) line++;
      at = end;
    }
    if (hasFailed) break;
    await listener.pause();
  }
  if (!hasFailed) parser.end();
  if (hasFailed && hasRead) listener.unreadable(line);
  return hasRead;
}
