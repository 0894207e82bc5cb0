import type { RunReport } from '../formats/run-report.ts';
import { findingsText, type TextOptions } from './findings-text.ts';
import { printable } from './printable.ts';

export function runText(report: RunReport, options: TextOptions): string {
  const { n, d } = report.summary.passed;
  const trials = report.trials.map(({ outcome, case_id, message = '' }) =>
    printable(`${outcome}  ${case_id}  ${message}`),
  );
  return `${[...trials, ...findingsText(report.findings, options), `${n} of ${d} trials passed.`].join('\n')}\n`;
}
