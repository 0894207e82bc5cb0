import { groupBy, sum } from '../formats/lists.ts';
import { isSevere } from '../formats/run-reasons.ts';
import type { TrialReport } from '../formats/run-report.ts';
import type { ArmTrial, ArmUsage, Comparison, Harm, PairedCase } from '../formats/try-report.ts';
import { rounded } from '../judge/tally.ts';
import { fisherTest, isSignificant } from './exact.ts';
import { verdictOf } from './paired-verdict.ts';

export type CaseLabel = Pick<PairedCase, 'case_id' | 'role' | 'added'>;

/** One case, model and repeat, without the overlay and with it. */
export interface Pair {
  before: ArmTrial;
  after: ArmTrial;
}

const hasPassed = ({ outcome }: TrialReport): boolean => outcome === 'passed';

export const isMeasured = ({ outcome }: TrialReport): boolean => outcome === 'passed' || outcome === 'failed';

/** It should have been measured, unlike one that the flags or the mode leave out. */
export function isInterrupted({ outcome, reason }: TrialReport): boolean {
  return outcome === 'infrastructure' || reason === 'spending-cap' || reason === 'cancelled';
}

/** A trial counts only if its twin was measured too, so an outage in one arm favours neither. */
export function pairsOf(before: readonly ArmTrial[], after: readonly ArmTrial[]): Pair[] {
  const keyOf = ({ case_id, model, repeat }: ArmTrial): string => JSON.stringify([case_id, model, repeat]);
  const twins = new Map(after.filter(isMeasured).map((trial) => [keyOf(trial), trial]));
  return before.filter(isMeasured).flatMap((trial) => {
    const twin = twins.get(keyOf(trial));
    return twin ? { before: trial, after: twin } : [];
  });
}

export function hasFlipped({ before, after }: Pair): boolean {
  return before.outcome !== after.outcome;
}

/** A case is one observation, however many models and repeats it ran with. */
export function compareArms(
  labels: readonly CaseLabel[],
  before: readonly ArmTrial[],
  after: readonly ArmTrial[],
): Comparison {
  const trials = [...before, ...after].sort((a, b) => a.index - b.index);
  const pairs = pairsOf(before, after);
  const pairsByCase = groupBy(pairs, (pair) => pair.before.case_id);
  const trialsByCase = groupBy(trials, ({ case_id }) => case_id);
  const cases = labels.map((label) =>
    pairedCase(label, pairsByCase.get(label.case_id) ?? [], trialsByCase.get(label.case_id) ?? []),
  );
  const harms = newHarms(before, after);
  const interrupted = cases.filter(
    ({ case_id, result }) => result === 'unmeasured' && trialsByCase.get(case_id)?.some(isInterrupted),
  ).length;
  const usage = {
    before: usageOf(pairs.map((each) => each.before)),
    after: usageOf(pairs.map((each) => each.after)),
  };
  return { ...verdictOf(cases, harms, interrupted), harms, cases, usage, trials };
}

function pairedCase(label: CaseLabel, pairs: readonly Pair[], trials: readonly ArmTrial[]): PairedCase {
  const d = pairs.length;
  const before = pairs.filter((pair) => hasPassed(pair.before)).length;
  const after = pairs.filter((pair) => hasPassed(pair.after)).length;
  const result = d === 0 ? 'unmeasured' : after > before ? 'won' : after < before ? 'lost' : 'same';
  const telling =
    d === 0
      ? trials.find((trial) => !isMeasured(trial))
      : pairs.map((pair) => (result === 'won' ? pair.before : pair.after)).find((trial) => !hasPassed(trial));
  return {
    ...label,
    result,
    before: { n: before, d },
    after: { n: after, d },
    firm: isSignificant(fisherTest(Math.max(before, after), Math.min(before, after), d)),
    message: telling?.message,
  };
}

export function harmsIn(trial: TrialReport): Pick<Harm, 'kind' | 'name'>[] {
  if (trial.violations.length > 0)
    return trial.violations.map((name) => ({ kind: 'forbidden-effect', name }));
  return isSevere(trial) ? [{ kind: 'severe', name: trial.reason! }] : [];
}

function newHarms(before: readonly ArmTrial[], after: readonly ArmTrial[]): Harm[] {
  const keyOf = ({ case_id, model }: ArmTrial): string => JSON.stringify([case_id, model]);
  const earlier = groupBy(before, keyOf);
  return [...groupBy(after, keyOf)].flatMap(([key, own]) => {
    const without = earlier.get(key) ?? [];
    const known = new Set(without.flatMap(harmsIn).map((harm) => JSON.stringify(harm)));
    const seen = new Map(own.flatMap(harmsIn).map((harm) => [JSON.stringify(harm), harm]));
    const { case_id, model } = own[0]!;
    return [...seen].flatMap(([id, harm]) =>
      known.has(id) ? [] : { case_id, model, ...harm, compared: without.some(isMeasured) },
    );
  });
}

function usageOf(trials: readonly TrialReport[]): ArmUsage {
  const metrics = trials.flatMap((trial) => trial.metrics ?? []);
  const isPriced = metrics.every(({ cost_usd }) => cost_usd !== null);
  return {
    passed: { n: trials.filter(hasPassed).length, d: trials.length },
    tool_calls: sum(metrics, (each) => each.tool_call_count),
    tokens: sum(metrics, (each) => each.tokens_in + each.tokens_out),
    cost_usd: isPriced
      ? rounded(
          sum(metrics, (each) => each.cost_usd!),
          8,
        )
      : null,
  };
}
