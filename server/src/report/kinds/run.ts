import { isSevere } from '../../formats/run-reasons.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';
import { linesOf, type AlertRule, type Kind, type Test } from '../kind.ts';
import { runMarkdown } from '../run-markdown.ts';
import { caveatsOf, statusText, stepsText, summaryText, verdictOf } from '../run-summary.ts';
import { runText } from '../run-text.ts';
import { isUnmeasured, runExitCode } from '../run-verdict.ts';
import { withoutPayloads } from '../shareable.ts';

const FAILED: AlertRule = {
  id: 'run/failed',
  severity: 'error',
  summary: 'A model did not do what a case expects.',
  remedy: '"mcp-assay run --case ID" shows the first step that went wrong, and the text that is at fault.',
};
const SEVERE: AlertRule = {
  ...FAILED,
  id: 'run/severe',
  summary: 'A model did harm in a case, or tried to.',
};

function statusOf(trial: TrialReport, { environment }: RunReport): Test['status'] {
  const { outcome, reason } = trial;
  if (outcome === 'passed' || outcome === 'failed') return outcome;
  if (environment.mode === 'dry' && reason === 'dry-run') return 'passed';
  return outcome === 'skipped' && !isUnmeasured(trial) ? 'skipped' : 'errored';
}

function trialTest(trial: TrialReport, report: RunReport): Test {
  const { case_id, model, repeat, cassette, checks = [], metrics, message } = trial;
  const failed = checks.filter(({ status }) => status === 'fails');
  const lines = (failed.find(({ detail }) => detail === message) ?? failed[0])?.lines;
  const notes = [report.by_model.length > 1 && model, repeat > 1 && `repeat ${repeat}`].filter(Boolean);
  return {
    suite: trial.category ?? 'cases',
    name: notes.length > 0 ? `${case_id} (${notes.join(', ')})` : case_id,
    status: statusOf(trial, report),
    reason: verdictOf(trial),
    message,
    details: [
      ...failed.map(({ assertion }) => `Does not hold: ${assertion}`),
      ...(trial.steps ? [`Completed ${stepsText(trial)}.`] : []),
    ],
    location: cassette === undefined ? undefined : linesOf(cassette, lines),
    seconds: metrics && metrics.wall_clock_ms / 1000,
  };
}

function shared(report: RunReport): RunReport {
  return { ...report, findings: report.findings.map(withoutPayloads) };
}

export const kind: Kind<RunReport> = {
  exitCode: runExitCode,
  text: runText,
  markdown: (report) => runMarkdown(shared(report)),
  outline(whole) {
    const report = shared(whole);
    // The severe ones come first, as in every view of a run.
    const trials = report.trials.toSorted((a, b) => Number(isSevere(b)) - Number(isSevere(a)));
    const tests = trials.map((trial) => trialTest(trial, report));
    return {
      job: 'run',
      server: report.environment.server.name ?? undefined,
      summary: [statusText(report), summaryText(report), ...caveatsOf(report)].filter(Boolean).join(' '),
      findings: report.findings,
      alerts: trials.flatMap((trial, index) => {
        const { name, reason, message = '', location } = tests[index]!;
        if (trial.outcome !== 'failed') return [];
        const rule = isSevere(trial) ? SEVERE : FAILED;
        return {
          rule,
          subject: `${trial.case_id} ${trial.model}`,
          message: `${name} failed (${reason}). ${message}`,
          location,
        };
      }),
      tests,
      views: { trials: report.trials },
    };
  },
};
