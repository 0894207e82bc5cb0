import { compareTrials, differingConditions, modelsOf } from '../../../server/src/compare/runs/trials.ts';
import { EXIT, messageOf } from '../../../server/src/formats/errors.ts';
import type { EventBody, JobEvent } from '../../../server/src/formats/events.ts';
import type { ComparedCase, Comparison, PastRun } from '../../../server/src/formats/inspector/runs.ts';
import { groupBy } from '../../../server/src/formats/lists.ts';
import type { RunReport, TrialReport } from '../../../server/src/formats/run-report.ts';
import * as words from '../../../server/src/report/run-summary.ts';
import { runExitCode } from '../../../server/src/report/run-verdict.ts';
import { readPastRun } from '../../../server/src/workspace/past-runs.ts';

const NAMED_ROUTES = 4;
const CHANGES = ['worse', 'better', 'unmeasured', 'same'];

function describe(name: string, report: RunReport): PastRun {
  const { environment, summary } = report;
  const isGood = runExitCode(report) === EXIT.passed;
  return {
    name,
    started_at: environment.started_at,
    mode: environment.mode,
    models: modelsOf(report),
    summary: [words.summaryText(report), words.statusText(report)].filter(Boolean).join(' '),
    verdict: summary.outcomes.failed > 0 ? 'failed' : isGood ? 'passed' : 'unmeasured',
    notes: [...words.caveatsOf(report), ...words.riskText(report, NAMED_ROUTES), ...words.usageText(report)],
  };
}

export async function describePast(root: string, name: string): Promise<PastRun> {
  try {
    return describe(name, await readPastRun(root, name));
  } catch (error) {
    return { name, models: [], summary: messageOf(error), verdict: 'unreadable', notes: [] };
  }
}

/** What is left of a run whose trace has been pruned: its verdicts and findings. */
export function eventsOf(report: RunReport): JobEvent[] {
  const { environment, trials, findings } = report;
  const bodies: EventBody[] = [
    {
      type: 'note',
      text: 'The trace of this run is no longer kept, so its trials show only their verdicts.',
    },
    {
      type: 'plan',
      mode: environment.mode,
      calls_server: environment.server_exercised,
      trials: trials.map(({ case_id, model, repeat }) => ({ case_id, model, repeat })),
    },
    ...trials.map((each, trial): EventBody => ({ type: 'judged', trial, report: each })),
    { type: 'findings', findings },
    { type: 'finished', exit_code: runExitCode(report) },
  ];
  return bodies.map((body, index) => ({ ...body, seq: index + 1, at_ms: 0 }));
}

/** Case by case, over the models that both runs asked or, if they share none, over all. */
export function compare(names: [string, string], before: RunReport, after: RunReport): Comparison {
  const shared = modelsOf(before).filter((model) => modelsOf(after).includes(model));
  const left_out =
    shared.length > 0 ? [before, after].flatMap(modelsOf).filter((model) => !shared.includes(model)) : [];
  const byCase = ({ trials }: RunReport): Map<string, TrialReport[]> =>
    groupBy(
      trials.filter(({ model }) => !left_out.includes(model)),
      ({ case_id }) => case_id,
    );
  const [old, next] = [byCase(before), byCase(after)];
  const cases = [...new Set([...next.keys(), ...old.keys()])]
    .map((id) => compareCase(id, old.get(id) ?? [], next.get(id) ?? []))
    .sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change));
  return {
    before: describe(names[0], before),
    after: describe(names[1], after),
    differences: differingConditions(before, after),
    left_out,
    cases,
  };
}

function compareCase(case_id: string, old: TrialReport[], next: TrialReport[]): ComparedCase {
  return { case_id, ...compareTrials(old, next) };
}
