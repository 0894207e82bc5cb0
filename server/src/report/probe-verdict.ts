import { EXIT, type ExitCode } from '../formats/errors.ts';
import type { ProbeReport } from '../formats/probe-report.ts';

/** From the report alone, so that a stored one has the verdict of its run. Not knowing outranks failing. */
export function probeExitCode(report: Omit<ProbeReport, 'passed'>): ExitCode {
  const { incomplete, cases, findings, readiness_gate } = report;
  if (incomplete !== undefined || cases.some(({ errored }) => errored)) return EXIT.unreachable;
  const failed =
    cases.some(({ passed }) => !passed) ||
    findings.some(({ severity }) => severity === 'error') ||
    readiness_gate?.passed === false;
  return failed ? EXIT.failed : EXIT.passed;
}

export function withVerdict(report: Omit<ProbeReport, 'passed'>): ProbeReport {
  const { format, converted_from, server, ...rest } = report;
  return { format, converted_from, server, passed: probeExitCode(report) === EXIT.passed, ...rest };
}
