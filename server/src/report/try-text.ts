import type { ApplyReport, Change, Comparison, ImproveReport, TryReport } from '../formats/try-report.ts';
import { clip, count, listOf } from '../formats/words.ts';
import type { TextOptions } from './findings-text.ts';
import { printable } from './printable.ts';
import {
  candidateText,
  CASE_HEADS,
  caseRow,
  casesInOrder,
  caveatsOf,
  harmsText,
  nextStepsOfImprove,
  nextStepsOfTry,
  placeOf,
  splitText,
  usageText,
  valueText,
  verdictText,
} from './try-summary.ts';
import { wrap } from './wrap.ts';

const MOST = { cases: 20, changes: 5, characters: 600, name: 40 };

/** What was changed, what became of each case, and the verdict last. */
export function tryText(report: TryReport, options: TextOptions): string {
  const { colors, all } = options;
  const changes = all ? report.changes : report.changes.slice(0, MOST.changes);
  const hidden = report.changes.length - changes.length;
  const paint = { helps: colors.green, hurts: colors.red, unclear: colors.yellow }[report.verdict];
  return ending(report, options, verdictText(report), paint, nextStepsOfTry(report), [
    ...changes.flatMap((change) => changeText(change, options)),
    ...(hidden > 0 ? [colors.dim(`And ${count(hidden, 'more change')}.`)] : []),
    '',
    ...comparisonText(report, options),
  ]);
}

export function improveText(report: ImproveReport, options: TextOptions): string {
  const { colors, width } = options;
  const { candidates, confirmation, outcome, summary, winner } = report;
  const [first] = candidates.flatMap(({ changes }) => changes);
  const paint = outcome === 'confirmed' ? colors.green : outcome === 'refuted' ? colors.red : colors.yellow;
  const tried = candidates.find(({ name }) => name === winner)?.tried;
  return ending(report, options, `Outcome: ${outcome}. ${summary}`, paint, nextStepsOfImprove(report), [
    ...(first ? [colors.bold(printable(placeOf(first))), ...side(first, 'before', options), ''] : []),
    ...candidates.flatMap((candidate) => [
      ...wrap(candidateText(candidate, winner), width).map(colors.bold),
      ...candidate.changes.flatMap((change) => side(change, 'after', { ...options, all: true })),
      ...candidate.findings.flatMap(({ severity, rule, message }) =>
        indented(`${severity} ${rule}: ${message}`, options),
      ),
      '',
    ]),
    ...(tried
      ? [colors.bold('The winner, on the cases that chose it'), ...comparisonText(tried, options), '']
      : []),
    ...(confirmation
      ? [colors.bold('The winner, on the held-out cases'), ...comparisonText(confirmation, options), '']
      : []),
    ...splitText(report)
      .flatMap((text) => wrap(text, width))
      .map(colors.dim),
  ]);
}

export function applyText({ changes, written }: ApplyReport, options: TextOptions): string {
  if (changes.length === 0) return 'The server already says what the overlay does.\n';
  const done = `Edited ${listOf(written)}. Cassettes are stale once the server is rebuilt: "mcp-assay run --mode live" records them again.`;
  const lines = changes.flatMap((change) => changeText(change, options));
  return `${[...lines, ...(written.length > 0 ? ['', ...wrap(done, options.width)] : [])].join('\n')}\n`;
}

function changeText(change: Change, options: TextOptions): string[] {
  return [
    options.colors.bold(printable(placeOf(change))),
    ...side(change, 'before', options),
    ...side(change, 'after', options),
  ];
}

function ending(
  report: TryReport | ImproveReport,
  { colors, width }: TextOptions,
  verdict: string,
  paint: (line: string) => string,
  steps: readonly string[],
  body: readonly string[],
): string {
  const lines = [
    ...body,
    ...wrap(caveatsOf(report).join(' '), width).map(report.status === 'complete' ? colors.dim : colors.red),
    ...wrap(verdict, width).map((line) => paint(colors.bold(line))),
    ...steps.flatMap((step) => wrap(step, width)),
  ];
  return `${lines.join('\n')}\n`;
}

function indented(text: string, { width }: TextOptions, margin: string = '    '): string[] {
  return wrap(text, width - margin.length).map((line) => margin + line);
}

function side(change: Change, which: 'before' | 'after', options: TextOptions): string[] {
  const value = change[which];
  if (value === undefined) return [];
  const { colors, all } = options;
  const [margin, paint] = which === 'before' ? ['  - ', colors.red] : ['  + ', colors.green];
  return indented(clip(valueText(value), all ? Infinity : MOST.characters), options, margin).map(paint);
}

function comparisonText(comparison: Comparison, options: TextOptions): string[] {
  const { colors, all, width } = options;
  const ordered = casesInOrder(comparison);
  const shown = all ? ordered : ordered.slice(0, MOST.cases);
  const rows = [CASE_HEADS, ...shown.map(caseRow)].map((row) =>
    row.map((cell) => clip(printable(cell), all ? Infinity : MOST.name)),
  );
  const widths = CASE_HEADS.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]!.length), 0));
  const [head, ...lines] = rows.map((row) =>
    `  ${row.map((cell, at) => cell.padEnd(widths[at]!)).join('  ')}`.trimEnd(),
  );
  const paints = { won: colors.green, lost: colors.red, unmeasured: colors.yellow, same: String };
  const harms = harmsText(comparison).flatMap((text) => indented(text, options, '  '));
  const folder = comparison.trials.find(({ trace }) => trace)?.trace?.replace(/[^/]*$/, '');
  return [
    ...(harms.length > 0 ? [colors.bold('Severe'), ...harms.map(colors.red), ''] : []),
    colors.dim(head!),
    ...shown.flatMap(({ result, message }, at) => {
      const isTold = message !== undefined && (all || result === 'lost' || result === 'unmeasured');
      return [
        paints[result](lines[at]!),
        ...(isTold ? indented(clip(message, all ? Infinity : 2 * width), options).map(colors.dim) : []),
      ];
    }),
    ...(shown.length < ordered.length
      ? [colors.dim(`  ${ordered.length - shown.length} more not shown. --all shows each.`)]
      : []),
    '',
    ...usageText(comparison).flatMap((text) => wrap(text, width)),
    ...(folder ? [colors.dim(`The traces that flipped are in ${printable(folder)}`)] : []),
  ];
}
