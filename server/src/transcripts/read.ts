import { InputError } from '../formats/errors.ts';
import type { ImportReport } from '../formats/import-report.ts';
import { isObject, type Json } from '../formats/json.ts';
import type { TranscriptFormat } from '../formats/names.ts';
import { workspacePath } from '../workspace/files.ts';
import type { Episode, Reader, Sink } from './episode.ts';
import { AtifReader } from './formats/atif.ts';
import { ClaudeCodeReader } from './formats/claude-code.ts';
import { OpenAiReader } from './formats/openai.ts';
import { OtelReader } from './formats/otel.ts';
import { RecordingReader } from './formats/recording.ts';
import { readRecords } from './records.ts';
import { SeenKeys } from './seen-keys.ts';

const NAMED_LINES = 20;

export type Reading = Pick<
  ImportReport,
  'files' | 'formats' | 'skipped' | 'unreadable_lines' | 'unreadable' | 'repeated_calls' | 'unpaired_results'
>;

/** Hands on every episode of these files, each record read by the first reader that knows its shape. */
export async function readTranscripts(
  root: string,
  paths: readonly string[],
  take: (episode: Episode) => void,
  pause: (filesDone: number) => Promise<void>,
): Promise<Reading> {
  const sink: Sink = { conversations: 0, repeated: 0, unpaired: 0, seen: new SeenKeys(), take };
  const readers: Reader[] = [ClaudeCodeReader, RecordingReader, AtifReader, OtelReader, OpenAiReader].map(
    (Kind) => new Kind(sink),
  );
  const reading = {
    files: 0,
    formats: {},
    skipped: [],
    unreadable_lines: 0,
    unreadable: [],
  } as unknown as Reading;

  for (const [done, path] of paths.entries()) {
    const file = workspacePath(root, path);
    const formats = new Set<TranscriptFormat>();
    const bad = { count: 0, lines: [] as number[] };
    const unreadable = (line: number): void => void (bad.count++ < NAMED_LINES && bad.lines.push(line));
    const record = (value: Json, line: number, isInList = false): void => {
      if (Array.isArray(value)) {
        // A list of messages is one conversation. Any other list holds records.
        if (value.some((each) => isObject(each) && typeof each.role === 'string' && each.type === undefined))
          return record({ [value.some(isResponsesItem) ? 'input' : 'messages']: value }, line);
        if (isInList) return record({ input: value }, line);
        for (const each of value) record(each, line, true);
        return;
      }
      if (!isObject(value)) return unreadable(line);
      for (const reader of readers) {
        const format = reader.read(value, file, line);
        if (format) return void formats.add(format);
      }
    };
    let reason: string | undefined;
    try {
      await readRecords(path, { record, unreadable, pause: () => pause(done) });
    } catch (error) {
      reason = reasonFor(error, file);
    }
    for (const reader of readers) reader.endFile?.();

    for (const format of formats) reading.formats[format] = (reading.formats[format] ?? 0) + 1;
    if (formats.size > 0) {
      reading.files++;
      reading.unreadable_lines += bad.count;
      reading.unreadable.push(
        ...bad.lines.slice(0, NAMED_LINES - reading.unreadable.length).map((line) => ({ file, line })),
      );
    } else
      reason ??=
        bad.count > 0 ? 'it is neither JSON nor JSON Lines, or is cut off' : 'it holds no transcript';
    if (reason !== undefined) reading.skipped.push({ file, reason });
    await pause(done + 1);
  }
  for (const reader of readers) reader.end?.();
  return { ...reading, repeated_calls: sink.repeated, unpaired_results: sink.unpaired };
}

function isResponsesItem(item: Json): boolean {
  return isObject(item) && typeof item.type === 'string';
}

/** One bad file does not cost the others, but a name that is no file is a slip of the user's. */
function reasonFor(error: unknown, file: string): string {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') throw new InputError(`Cannot read ${file}: there is no such file.`);
  if (error instanceof InputError || syscall !== undefined) return message;
  if (error instanceof RangeError || code === 'ERR_STRING_TOO_LONG')
    return 'a value in it is too long or nested too deeply';
  throw error;
}
