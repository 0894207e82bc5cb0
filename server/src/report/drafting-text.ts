import type { DraftReport, ReviewReport, SavedCaseReport } from '../formats/drafting.ts';
import { draftSummary, reviewSummary, rubricRows, savedCaseNotes } from '../formats/drafting-words.ts';
import { groupBy } from '../formats/lists.ts';
import { clip, count, dollars, listOf } from '../formats/words.ts';
import { findingsText, type TextOptions } from './findings-text.ts';
import { printable } from './printable.ts';
import { notMeasuredText } from './summary-text.ts';
import { wrap } from './wrap.ts';

const SHOWN_CASES = 48;

function spent({ cost_usd, tokens }: Pick<DraftReport, 'cost_usd' | 'tokens'>): string {
  return `Used ${count(tokens, 'token')}${cost_usd > 0 ? ` and ${dollars(cost_usd)}` : ''}.`;
}

export function reviewText(report: ReviewReport, options: TextOptions): string {
  const rows = rubricRows(report).map(({ dimension, text }) => `  ${dimension.padEnd(18)} ${text}`);
  const lines = [
    ...findingsText(report.findings, options),
    ...(rows.length > 0 ? [options.colors.bold('Rubric, in trials'), ...rows, ''] : []),
    ...notMeasuredText(report.not_measured, options),
    ...wrap(`${reviewSummary(report, report.findings.length)} ${spent(report)}`, options.width),
  ];
  return `${lines.join('\n')}\n`;
}

export function draftText(report: DraftReport, { colors, width, all }: TextOptions): string {
  const { cases, dropped, uncovered, file } = report;
  const shown = cases.slice(0, all ? Infinity : SHOWN_CASES);
  const idWidth = Math.max(0, ...shown.map(({ case_id }) => case_id.length));
  const lines = [
    ...shown.map(
      ({ case_id, request }) =>
        `${colors.bold(case_id.padEnd(idWidth))}  ${clip(printable(request), all ? Infinity : Math.max(30, width - idWidth - 2))}`,
    ),
    ...(shown.length < cases.length
      ? [colors.dim(`And ${cases.length - shown.length} more. --all shows them.`)]
      : []),
    '',
    ...[...groupBy(dropped, ({ reason }) => reason)].flatMap(([reason, own]) =>
      wrap(
        `Dropped as ${reason}: ${listOf(
          own.map(({ kind, tool }) => `${kind} ${tool}`),
          all ? Infinity : 6,
        )}.`,
        width,
      ),
    ),
    ...(uncovered.length > 0
      ? wrap(`Still without a case: ${listOf(uncovered, 6)}. The next draft starts with them.`, width)
      : []),
    ...wrap(`${draftSummary(report)} ${spent(report)}`, width),
    ...(file
      ? wrap(
          `Read them, as the model has not seen your data. Then: mcp-assay run ${JSON.stringify(file)} --mode schema`,
          width * 2,
        ).map(colors.dim)
      : []),
  ];
  return `${lines.join('\n').trimStart()}\n`;
}

export function savedCaseText(report: SavedCaseReport, { width }: TextOptions): string {
  const { location } = report;
  const ending = location ? `Added to ${location.file}:${location.line}.` : 'Nothing was written.';
  const lines = [
    ...JSON.stringify(report.case, null, 2).split('\n').map(printable),
    '',
    ...[...savedCaseNotes(report), ending].flatMap((note) => wrap(note, width)),
  ];
  return `${lines.join('\n')}\n`;
}
