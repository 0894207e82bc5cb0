import type { RunReport } from '../formats/run-report.ts';

export function runMarkdown(report: RunReport): string {
  const { n, d } = report.summary.passed;
  return `# Model run\n\nStatus: ${report.status}\n\n${n} of ${d} trials passed.\n`;
}
