import type { ImportReport, Spread, Successor, ToolUse } from './import-report.ts';
import { sum } from './lists.ts';
import type { ExampleKind, TranscriptFormat } from './names.ts';
import { count, listOf } from './words.ts';

// The terminal and the inspector word an import alike.

export type ImportSummary = Omit<ImportReport, 'findings'>;

const FORMAT_NAMES: Record<TranscriptFormat, string> = {
  'claude-code': 'Claude Code',
  'openai-chat': 'OpenAI chat',
  'openai-responses': 'OpenAI Responses',
  atif: 'ATIF',
  otel: 'OpenTelemetry',
  recording: 'recorded',
};

export const EXAMPLE_NAMES: Record<ExampleKind, string> = {
  error: 'an error',
  empty: 'an empty result',
  retry: 'a retry',
  poll: 'polling',
  instead: 'another tool instead',
  large: 'the largest result',
  result: 'an ordinary call',
};

const amount = (value: number | null): string => (value === null ? '?' : value.toLocaleString('en'));
const brief = (value: number): string => value.toLocaleString('en', { notation: 'compact' });
const sizes = (spread: Spread): string => (spread ? `${brief(spread.median)} / ${brief(spread.max)}` : '?');

/** The columns of figures, each with its heading. */
export const COLUMNS: [string, (use: ToolUse) => string][] = [
  ['calls', ({ calls }) => amount(calls)],
  ['errors', ({ errors, inferred }) => (inferred > 0 ? '~' : '') + amount(errors)],
  ['empty', ({ empty }) => amount(empty)],
  ['retries', ({ retries }) => amount(retries)],
  ['polls', ({ polls }) => amount(polls)],
  ['size', ({ result_chars, empty }) => (!result_chars && empty === 0 ? '-' : sizes(result_chars))],
];

/** The `cause` of a tool's findings. */
export function qualifiedName({ server, name }: ToolUse): string {
  return server === undefined ? name : `${server}/${name}`;
}

export function ownerOf({ server, builtin }: ToolUse): string {
  return server ?? (builtin ? "The host's own" : 'No server named');
}

export function successorsText(successors: readonly Successor[]): string {
  return successors.map((each) => `${each.name} (${amount(each.count)})`).join(', ');
}

export function headlineOf({ calls, tools, conversations, files, formats }: ImportSummary): string {
  const kinds = listOf(Object.keys(formats).map((format) => FORMAT_NAMES[format as TranscriptFormat]));
  return `${count(calls, 'call')} of ${count(tools.length, 'tool')} in ${count(conversations, 'conversation')}, from ${count(files, 'file')} (${kinds}).`;
}

export function legendOf(tools: readonly ToolUse[]): string {
  const marks = tools.flatMap((use) => COLUMNS.map(([, cell]) => cell(use))).join('');
  return [
    'Size is the median and the largest result, in characters.',
    marks.includes('~') && '~ is read from the text of results with no error flag.',
    marks.includes('?') && '? is not in the transcripts.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** What was not counted, and why. */
export function caveatsOf(report: ImportSummary, named: number): string[] {
  const { tools, unreadable, unreadable_lines, repeated_calls, unpaired_results, skipped } = report;
  const total = (field: 'unknown' | 'denied'): number => sum(tools, (use) => use[field]);
  const places = unreadable.slice(0, named).map(({ file, line }) => `${file}:${line}`);
  const others = unreadable_lines > places.length ? ' and others' : '';
  const where = places.length > 0 ? `: ${places.join(', ')}${others}` : '';
  return [
    unreadable_lines > 0 && `${count(unreadable_lines, 'line')} could not be read${where}.`,
    ...skipped.slice(0, named).map(({ file, reason }) => `Skipped ${file}: ${reason}.`),
    skipped.length > named && `Skipped ${count(skipped.length - named, named > 0 ? 'more file' : 'file')}.`,
    total('unknown') > 0 &&
      `${count(total('unknown'), 'call has', 'calls have')} no result in the transcripts.`,
    total('denied') > 0 &&
      `${count(total('denied'), 'call was', 'calls were')} refused by the user or the host, which is no error.`,
    unpaired_results > 0 &&
      `${count(unpaired_results, 'result has', 'results have')} no call in the transcripts.`,
    repeated_calls > 0 &&
      `${count(repeated_calls, 'repeat')} of an earlier call, as in a resumed session, not counted again.`,
  ].filter((text) => text !== false);
}
