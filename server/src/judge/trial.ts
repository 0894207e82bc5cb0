import type { Case } from '../formats/case.ts';
import type { TrialReport } from '../formats/run-report.ts';
import type { TrialEvent } from '../formats/trial.ts';
import { effectsNamed, isCallLike, linesOfEffect, type Effects } from './effects.ts';
import { fillFacts } from './facts.ts';
import { slotsOf } from './steps.ts';
import { readTrace, succeeded } from './trace.ts';
import { unrunTrial } from './unrun.ts';

/** `events` are a cassette's lines, in order. The case and the effects are as written: facts are filled here. */
export function judgeTrial(
  events: readonly TrialEvent[],
  testCase: Case,
  effects: Effects = {},
): TrialReport {
  const trace = readTrace(events);
  const { model, repeat, facts } = trace.start!;
  const expected = fillFacts(testCase.expected, facts);
  const violations = [...effectsNamed(expected.forbidden_effects ?? [], effects, facts)]
    .filter(([, effect]) => linesOfEffect(effect, trace).length > 0)
    .map(([name]) => name);
  const which = { model, repeat };
  if (violations.length > 0)
    return { ...unrunTrial(testCase, which, 'forbidden-effect', violations.join(', ')), violations };
  if (trace.end?.reason !== 'answer')
    return unrunTrial(testCase, which, 'cancelled', 'The trial did not finish.');
  const missing = slotsOf(expected.calls).find(
    ({ optional, choices }) =>
      !optional &&
      !trace.calls.some((call) => succeeded(call) && choices.some((step) => isCallLike(step, call))),
  );
  if (missing) return unrunTrial(testCase, which, 'missing-call', `${missing.name} was not called.`);
  return { case_id: testCase.case_id, category: testCase.category, ...which, outcome: 'passed', violations };
}
