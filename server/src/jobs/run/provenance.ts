import { digestOf } from '../../agent/digest.ts';
import type { Case } from '../../formats/case.ts';
import type { Config } from '../../formats/config.ts';
import type { Surface } from '../../formats/run-config.ts';
import type { Selection } from '../../formats/run-selection.ts';
import { slotsOf } from '../../judge/steps.ts';
import type { Run } from './state.ts';

export function selectionOf(run: Run): Selection {
  const { settings, config, surface, surfaceName } = run;
  const cases = run.wholeSelection ?? run.cases;
  return {
    preset: settings.preset,
    surface: surfaceName,
    files: [...new Set(cases.map(({ file }) => file))],
    left_out: (cases[0]?.outOf ?? 0) - cases.length,
    cases: cases.map(({ case: each }) => ({
      case_id: each.case_id,
      digest: caseDigest(each, config),
      expected_calls: expectedCalls(each, surface),
    })),
  };
}

/** Unlike a cassette's digests, it covers the answer key. */
export function caseDigest(testCase: Case, { effects = {} }: Config): string {
  const { forbidden_effects = [], required_effects = [] } = testCase.expected;
  return digestOf([testCase, [...forbidden_effects, ...required_effects].map((name) => effects[name])]);
}

/** On a dynamic surface an action is first found and then run. A transient fault takes one call more. */
function expectedCalls({ expected, faults = [], fixed_calls }: Case, surface: Surface): number | undefined {
  const required = slotsOf(expected.calls).filter(({ optional }) => !optional);
  if (fixed_calls || required.length === 0) return undefined;
  const searches = required.filter(({ choices }) => choices[0]!.tool === surface.find_tool).length;
  const actions = required.length - searches;
  const retries = faults.filter(({ kind }) => kind === 'transient_error_once').length;
  return actions + (surface.kind === 'dynamic' ? Math.max(actions, searches) : searches) + retries;
}
