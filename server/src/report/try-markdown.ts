import type { Change, Comparison, ImproveReport, TryReport } from '../formats/try-report.ts';
import { plain, table } from './markdown.ts';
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

export function experimentMarkdown(report: TryReport | ImproveReport): string {
  const parts = 'verdict' in report ? tryParts(report) : improveParts(report);
  return `${[...parts, plain(caveatsOf(report).join(' '))].join('\n\n')}\n`;
}

function tryParts(report: TryReport): string[] {
  return [
    `## MCP Assay try: ${report.verdict}`,
    plain(verdictText(report)),
    ...changesTable(report.changes),
    ...comparisonParts(report),
    ...nextStepsOfTry(report).map(plain),
  ];
}

function improveParts(report: ImproveReport): string[] {
  const { outcome, summary, candidates, winner, confirmation } = report;
  return [
    `## MCP Assay improve: ${outcome}`,
    ...[summary, ...splitText(report)].map(plain),
    ...candidates.flatMap((candidate) => [
      `### ${plain(candidateText(candidate, winner))}`,
      ...changesTable(candidate.changes),
      ...candidate.findings.map(
        ({ severity, rule, message }) => `- ${plain(`${severity} ${rule}: ${message}`)}`,
      ),
      ...(candidate.tried ? comparisonParts(candidate.tried) : []),
    ]),
    ...(confirmation ? ['### The winner, on the held-out cases', ...comparisonParts(confirmation)] : []),
    ...nextStepsOfImprove(report).map(plain),
  ];
}

function changesTable(changes: readonly Change[]): string[] {
  const rows = changes.map((change) => [
    placeOf(change),
    ...[change.before, change.after].map((value) => (value === undefined ? '(none)' : valueText(value))),
  ]);
  return rows.length > 0 ? [table(['What', 'Before', 'After'], rows)] : [];
}

function comparisonParts(comparison: Comparison): string[] {
  const rows = casesInOrder(comparison).map((each) => [...caseRow(each), each.message ?? '']);
  return [
    ...harmsText(comparison).map((text) => `**Severe:** ${plain(text)}`),
    table([...CASE_HEADS, 'failure'], rows),
    ...usageText(comparison).map(plain),
  ];
}
