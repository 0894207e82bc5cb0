import { lostPoints } from '../formats/lost-points.ts';
import type { AnyReadiness, ProbeReport } from '../formats/probe-report.ts';
import { verdictWord } from './kind.ts';
import { findingsTable, notMeasuredBlocks, plain, table } from './markdown.ts';
import { casesLine, explanationOf, floorLines, readinessLine, statusOf } from './probe-summary.ts';
import { probeExitCode } from './probe-verdict.ts';

/** A stored report may name any address, and a page that shows an image fetches it. */
const BADGE = /^https:\/\/img\.shields\.io\/badge\/[\w%.-]+$/;

/** For a pull request or a job summary. Give it the shareable report. */
export function probeMarkdown(report: ProbeReport): string {
  const { server, cases, findings, readiness, not_measured = [] } = report;
  const name = [server?.name ?? 'The server', server?.version].filter(Boolean).join(' ');
  const caseRows = cases.map((each) => [
    each.id,
    each.probe,
    statusOf(each),
    each.reason ?? '',
    explanationOf(each),
  ]);
  const blocks = [
    `# ${plain(name)}: ${verdictWord(probeExitCode(report))}`,
    ...(findings.length > 0 ? ['## Findings', findingsTable(findings)] : []),
    ...(cases.length > 0
      ? ['## Cases', casesLine(report), table(['Case', 'Kind', 'Verdict', 'Reason', 'Detail'], caseRows)]
      : []),
    ...notMeasuredBlocks(not_measured),
    ...(readiness ? readinessBlocks(readiness) : []),
    floorLines(report.readiness_gate)
      .map(({ text }) => `- ${text}`)
      .join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function readinessBlocks(readiness: AnyReadiness): string[] {
  const { badge = '', score, areas } = readiness;
  const rows = areas.map((area) => [
    area.name,
    String(area.weight),
    String(area.score),
    lostPoints(area)
      .map(({ label, hint }) => `${label}: ${hint}`)
      .join(' '),
  ]);
  return [
    `## ${plain(readinessLine(readiness))}`,
    BADGE.test(badge) ? `![Readiness ${score}/100](${badge})` : '',
    areas.length > 0 ? table(['Area', 'Weight', 'Score', 'Lost points'], rows) : '',
  ];
}
