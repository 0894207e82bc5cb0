import { EXIT, type ExitCode } from '../formats/errors.ts';
import { isUnreached } from '../formats/origin.ts';
import type { RunReason } from '../formats/run-reasons.ts';
import type { RunReport, TrialReport } from '../formats/run-report.ts';

/** The case should have been measured, unlike one that the flags or the mode leave out. */
const UNMEASURED: readonly (RunReason | undefined)[] = ['stale-cassette', 'missing-cassette'];

export function isUnmeasured({ reason }: TrialReport): boolean {
  return UNMEASURED.includes(reason);
}

/** From the report alone. A failure outranks an outage, as no retry would undo it. */
export function runExitCode(report: RunReport): ExitCode {
  const { status, environment, summary, findings, trials, freshness } = report;
  const { passed, failed, invalid, infrastructure } = summary.outcomes;
  if (failed > 0) return EXIT.failed;
  if (invalid > 0) return EXIT.badInput;
  if (infrastructure > 0 || findings.some(isUnreached)) return EXIT.unreachable;
  const measured =
    passed > 0 || (environment.mode === 'dry' && trials.some(({ reason }) => reason === 'dry-run'));
  const isSound =
    measured &&
    status === 'complete' &&
    !freshness?.expired.length &&
    !trials.some(isUnmeasured) &&
    !findings.some(({ severity }) => severity === 'error');
  return isSound ? EXIT.passed : EXIT.failed;
}
