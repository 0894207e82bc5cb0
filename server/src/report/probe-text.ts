import { lostPoints } from '../formats/lost-points.ts';
import type { AnyReadiness, CaseResult, ProbeReport } from '../formats/probe-report.ts';
import { clip } from '../formats/words.ts';
import { findingsText, type TextOptions } from './findings-text.ts';
import { printable } from './printable.ts';
import { casesLine, explanationOf, floorLines, readinessLine, statusOf } from './probe-summary.ts';
import { notMeasuredText, summaryLine } from './summary-text.ts';
import { wrap } from './wrap.ts';

const STATUS_WIDTH = 'not exercised'.length;

/** Findings come first: a score only sums them up. */
export function probeText(report: ProbeReport, options: TextOptions): string {
  const { colors } = options;
  const { cases, findings, readiness, server, incomplete } = report;
  const idWidth = cases.reduce((widest, { id }) => Math.max(widest, id.length), 0);
  const { protocol, transport } = server ?? {};
  const summary = report.converted_from
    ? printable(`${server?.name}, as ${report.converted_from} reported it.`)
    : summaryLine(
        {
          ...report,
          tools: report.tools ?? 0,
          server: server && protocol && transport ? { ...server, protocol, transport } : undefined,
        },
        options,
      );
  const isCasesOnly = !report.converted_from && !report.called && !incomplete && findings.length === 0;
  const lines = [
    ...findingsText(findings, options),
    ...notMeasuredText(report.not_measured ?? [], options),
    ...(cases.length > 0
      ? [colors.bold('Cases'), ...cases.flatMap((each) => caseText(each, idWidth, options)), '']
      : []),
    ...(readiness ? [...readinessText(readiness, options), ''] : []),
    // Under --gate-only, "No findings" would vouch for what was not looked at.
    isCasesOnly ? colors.dim('Only these cases ran: no lint, battery or readiness.') : summary,
    ...(cases.length > 0 ? [casesLine(report)] : []),
    ...floorLines(report.readiness_gate).map(({ passed, text }) => (passed ? text : colors.red(text))),
    ...(incomplete === undefined ? [] : [colors.red(printable(`The run is incomplete: ${incomplete}.`))]),
  ];
  return `${lines.join('\n')}\n`;
}

function caseText(result: CaseResult, idWidth: number, { colors, width }: TextOptions): string[] {
  const status = statusOf(result);
  const paint = {
    passed: colors.green,
    'not exercised': colors.yellow,
    failed: colors.red,
    errored: colors.red,
  }[status];
  const label = result.reason === undefined ? colors.dim(printable(result.probe)) : printable(result.reason);
  const indent = ' '.repeat(STATUS_WIDTH + 4);
  return [
    `  ${paint(status.padEnd(STATUS_WIDTH))}  ${printable(result.id).padEnd(idWidth)}  ${label}`,
    ...wrap(explanationOf(result), width - indent.length).map((line) => indent + colors.dim(line)),
  ];
}

function readinessText(readiness: AnyReadiness, { colors, width, all }: TextOptions): string[] {
  const nameWidth = Math.max(0, ...readiness.areas.map(({ name }) => name.length));
  const areas = readiness.areas.flatMap((area) => [
    `  ${printable(area.name).padEnd(nameWidth)}  ${String(area.score).padStart(3)}  ${colors.dim(`weight ${area.weight}`)}`,
    ...lostPoints(area).flatMap(({ label, hint }) =>
      (all ? wrap(`${label}: ${hint}`, width - 6) : [clip(printable(label), width - 6)]).map(
        (line) => `      ${colors.dim(line)}`,
      ),
    ),
  ]);
  return [colors.bold(printable(readinessLine(readiness))), ...areas];
}
