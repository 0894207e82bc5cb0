import type { CaseResult, ProbeReport } from '../../formats/probe-report.ts';
import type { Alert, AlertRule, Kind, Test } from '../kind.ts';
import { probeMarkdown } from '../probe-markdown.ts';
import { casesLine, explanationOf, floorLines, readinessLine, statusOf } from '../probe-summary.ts';
import { probeText } from '../probe-text.ts';
import { probeExitCode } from '../probe-verdict.ts';
import { notMeasuredTests, plainSummary } from './findings.ts';

const CASE: AlertRule = {
  id: 'probe/case',
  severity: 'error',
  summary: 'A case of the probe manifest did not pass.',
  remedy: 'Mend the server, or the case if it expects the wrong thing.',
};
const FLOOR: AlertRule = {
  id: 'readiness/floor',
  severity: 'error',
  summary: 'Readiness is below a floor that was set for it.',
  remedy: '"mcp-assay probe --all" lists each lost point, with what to change.',
};
/** Their findings say what the cases do, on the manifest's lines. */
const CASE_RULES = ['probe-case-failed', 'probe-case-errored'];

function caseTest(result: CaseResult, { findings }: ProbeReport): Test {
  const status = statusOf(result);
  const finding = result.passed
    ? undefined
    : findings.find(
        ({ rule, message }) => CASE_RULES.includes(rule) && message.startsWith(`The case "${result.id}" `),
      );
  return {
    suite: 'manifest',
    name: result.id,
    status: status === 'not exercised' ? 'skipped' : status,
    reason: result.reason,
    message: explanationOf(result),
    details: finding?.remedy === undefined ? [] : [`Change: ${finding.remedy}`],
    location: finding?.location,
    finding,
  };
}

export const kind: Kind<ProbeReport> = {
  exitCode: probeExitCode,
  text: probeText,
  markdown: probeMarkdown,
  outline(report) {
    const { findings, suppressed, readiness, readiness_gate: gate, incomplete } = report;
    const cases = report.cases.map((each) => caseTest(each, report));
    const floors = floorLines(gate).map(({ passed, text }, index): Test => ({
      suite: 'readiness',
      name: `${gate!.floors[index]!.subject} floor`,
      status: passed ? 'passed' : 'failed',
      reason: 'below-floor',
      message: text,
    }));
    const alertsOf = (rule: AlertRule, tests: Test[]): Alert[] =>
      tests
        .filter(({ status, finding }) => !finding && (status === 'failed' || status === 'errored'))
        .map(({ name, message }) => ({ rule, subject: name, message: `${name}: ${message}` }));
    const sentences = [
      plainSummary({ findings, suppressed, tools: 0 }),
      cases.length > 0 && casesLine(report),
      readiness && `${readinessLine(readiness)}.`,
      ...floors.map(({ status, message }) => status === 'failed' && message),
      incomplete !== undefined && `The run is incomplete: ${incomplete}.`,
    ];
    return {
      job: 'probe',
      server: report.server?.name,
      summary: sentences.filter(Boolean).join(' '),
      findings,
      alerts: [...alertsOf(CASE, cases), ...alertsOf(FLOOR, floors)],
      tests: [...cases, ...floors, ...notMeasuredTests(report)],
      views: { readiness, not_measured: report.not_measured },
    };
  },
};
