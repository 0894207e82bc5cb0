import { createReadStream } from 'node:fs';
import { InputError } from '../formats/errors.ts';
import type { JobEvent } from '../formats/events.ts';
import { isObject } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import { otherFormat } from '../formats/other-format.ts';

const CHUNK_BYTES = 2 ** 20;
const NEWLINE = 10;

export function bytesOf(file: string, start = 0): AsyncIterable<Buffer> {
  return createReadStream(file, { start, highWaterMark: CHUNK_BYTES });
}

/** The same bytes, in pieces that end with a line. The last may lack its line break. */
export async function* wholeLines(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
    }
    if (end < chunk.length) held.push(chunk.subarray(end));
  }
  if (held.length > 0) yield Buffer.concat(held);
}

export function countLineBreaks(bytes: Buffer): number {
  let breaks = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) breaks++;
  return breaks;
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

/** Tells by the file's first line, and throws an `InputError` for any other format. */
export function kindOfTrace(start: Buffer, name: string): 'trace' | 'cassette' {
  if (start.subarray(0, 4).includes(0)) throw new InputError(`Cannot read ${name}: it is not UTF-8 text.`);
  const first = parseLine(/.+/.exec(start.toString().trimStart())?.[0] ?? '');
  const format = isObject(first) ? first.format : undefined;
  if (format === FORMATS.trace) return 'trace';
  if (format === FORMATS.cassette) return 'cassette';
  throw new InputError(
    typeof format === 'string'
      ? `${name} ${otherFormat(format, [FORMATS.trace, FORMATS.cassette])}`
      : `${name} is not a trace or cassette of MCP Assay: its first line names no format.`,
  );
}

/** A job's own trace in batches, as far as it goes. */
export async function* readJobEvents(file: string): AsyncGenerator<JobEvent[]> {
  let isFirst = true;
  for await (const bytes of wholeLines(bytesOf(file))) {
    if (isFirst) kindOfTrace(bytes, file);
    isFirst = false;
    yield bytes.toString().split('\n').map(parseLine).filter(isObject) as JobEvent[];
  }
}
