import picocolors from 'picocolors';
import { EXIT, type ExitCode } from '../../formats/errors.ts';
import type { Finding, FindingsReport } from '../../formats/finding.ts';
import { isUnreached } from '../../formats/origin.ts';
import { verdictWord, type Kind, type Test } from '../kind.ts';
import { findingsTable, notMeasuredBlocks, plain } from '../markdown.ts';
import { shareableFinding, withoutPayloads } from '../shareable.ts';
import { reportText, summaryLine } from '../summary-text.ts';

export function findingsExitCode({ findings }: { findings: Finding[] }): ExitCode {
  if (findings.some(isUnreached)) return EXIT.unreachable;
  return findings.some(({ severity }) => severity === 'error') ? EXIT.failed : EXIT.passed;
}

export function plainSummary(report: Omit<FindingsReport, 'format'>): string {
  return summaryLine(report, { colors: picocolors.createColors(false) });
}

export function notMeasuredTests({ not_measured = [] }: Pick<FindingsReport, 'not_measured'>): Test[] {
  return not_measured.map(({ tool, reason, message }) => ({
    suite: 'not measured',
    name: tool === undefined ? reason : `${tool}: ${reason}`,
    status: 'skipped',
    message,
  }));
}

export const kind: Kind<FindingsReport> = {
  exitCode: findingsExitCode,
  text: reportText,
  markdown(report) {
    const { server, findings, not_measured = [] } = report;
    const blocks = [
      `# ${plain(server?.name ?? 'Findings')}: ${verdictWord(findingsExitCode(report))}`,
      plain(plainSummary(report)),
      ...(findings.length > 0 ? [findingsTable(findings.map(shareableFinding))] : []),
      ...notMeasuredBlocks(not_measured),
    ];
    return `${blocks.join('\n\n')}\n`;
  },
  outline: (report) => ({
    job: report.job ?? 'lint',
    server: report.server?.name,
    summary: plainSummary(report),
    findings: report.findings.map(withoutPayloads),
    tests: notMeasuredTests(report),
    views: { not_measured: report.not_measured },
  }),
};
