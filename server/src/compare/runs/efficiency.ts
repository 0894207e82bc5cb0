import { InputError } from '../../formats/errors.ts';
import type { Outlier, RunGate } from '../../formats/gate.ts';
import { groupBy, sum } from '../../formats/lists.ts';
import { isMeasured } from '../../formats/run-reasons.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';
import { didYouMean } from '../../formats/suggest.ts';
import { count } from '../../formats/words.ts';
import { rounded } from '../../judge/tally.ts';
import { callsOf } from './figures.ts';

const MOST_OUTLIERS = 20;

export interface EfficiencyLimits {
  maxAverageCalls?: number;
  /** In percent. */
  maxOverhead?: number;
  maxExtraCalls?: number;
  /** Exempt from the budget of each trial, and from nothing else. */
  allowCase?: string[];
}

interface Attempt {
  trial: TrialReport;
  calls: number;
  expected: number;
}

export function trialName({ case_id, model, repeat }: TrialReport): string {
  return `${case_id} (${model}, repeat ${repeat})`;
}

/** The three gates on calls, over the measured trials whose case lists its steps. */
export function callGates(
  report: RunReport,
  limits: EfficiencyLimits,
): { gates: RunGate[]; outliers: Outlier[] } {
  const { maxAverageCalls = 1.1, maxOverhead = 20, maxExtraCalls = 4, allowCase = [] } = limits;
  const expectedOf = new Map(report.selection?.cases.map((each) => [each.case_id, each.expected_calls]));
  const unknown = allowCase.find((id) => !expectedOf.has(id));
  if (unknown !== undefined)
    throw new InputError(
      `--allow-case: the run has no case "${unknown}".${didYouMean(unknown, expectedOf.keys())}`,
    );
  const attempts = report.trials.filter(isMeasured).flatMap((trial) => {
    const expected = expectedOf.get(trial.case_id);
    return expected === undefined ? [] : { trial, calls: callsOf(trial), expected };
  });
  if (attempts.length === 0) {
    const message = 'no measured trial has a case that lists its calls';
    const names = ['single_step_average_calls', 'total_overhead', 'per_attempt_call_budget'] as const;
    return {
      gates: names.map((gate) => ({ gate, status: 'undecided', message, offenders: [] })),
      outliers: [],
    };
  }
  return {
    gates: [
      singleStepGate(
        attempts.filter(({ expected }) => expected === 1),
        maxAverageCalls,
      ),
      overheadGate(attempts, maxOverhead),
      budgetGate(attempts, maxExtraCalls, new Set(allowCase)),
    ],
    outliers: outliersOf(attempts),
  };
}

function singleStepGate(attempts: readonly Attempt[], limit: number): RunGate {
  const gate = 'single_step_average_calls';
  if (attempts.length === 0)
    return { gate, status: 'not-applicable', message: 'no trial expects one call', offenders: [] };
  const mean = sum(attempts, ({ calls }) => calls) / attempts.length;
  const value = rounded(mean, 3);
  const message = `a mean of ${value} over ${count(attempts.length, 'trial')} of one step; the limit is ${limit}`;
  return { gate, status: mean <= limit ? 'passed' : 'failed', message, value, limit, offenders: [] };
}

function overheadGate(attempts: readonly Attempt[], limit: number): RunGate {
  const [calls, expected] = [sum(attempts, (each) => each.calls), sum(attempts, (each) => each.expected)];
  const percent = (100 * (calls - expected)) / expected;
  const value = rounded(percent, 2);
  const message = `${count(calls, 'call')} for ${expected} expected, ${value}%; the limit is ${limit}%`;
  return {
    gate: 'total_overhead',
    status: percent <= limit ? 'passed' : 'failed',
    message,
    value,
    limit,
    offenders: [],
  };
}

function budgetGate(attempts: readonly Attempt[], limit: number, allowed: ReadonlySet<string>): RunGate {
  const over = attempts.filter(({ calls, expected }) => calls > expected + limit);
  const offenders = over
    .filter(({ trial }) => !allowed.has(trial.case_id))
    .map(({ trial, calls, expected }) => ({
      where: trialName(trial),
      what: `${count(calls, 'call')} for ${expected} expected`,
    }));
  const exempt =
    over.length > offenders.length ? `, and ${over.length - offenders.length} on the allowlist` : '';
  return {
    gate: 'per_attempt_call_budget',
    status: offenders.length === 0 ? 'passed' : 'failed',
    message: `${count(offenders.length, 'trial')} with more than ${count(limit, 'extra call')}${exempt}`,
    value: offenders.length,
    limit,
    offenders,
  };
}

function outliersOf(attempts: readonly Attempt[]): Outlier[] {
  const spread = ({ most_calls, fewest_calls }: Outlier): number => most_calls - fewest_calls;
  return [...groupBy(attempts, ({ trial }) => trial.case_id)]
    .map(([case_id, own]): Outlier => {
      const calls = own.map((each) => each.calls).sort((a, b) => a - b);
      return {
        case_id,
        trials: own.length,
        failures: own.filter(({ trial }) => trial.outcome === 'failed').length,
        expected_calls: own[0]!.expected,
        fewest_calls: calls[0]!,
        most_calls: calls.at(-1)!,
        extra_calls: sum(own, (each) => each.calls - each.expected),
      };
    })
    .filter((each) => each.failures > 0 || spread(each) > 0 || each.extra_calls > 0)
    .sort((a, b) => b.failures - a.failures || spread(b) - spread(a) || b.extra_calls - a.extra_calls)
    .slice(0, MOST_OUTLIERS);
}
