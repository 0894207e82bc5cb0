import { faultsError, InputError } from '../../formats/errors.ts';
import { conditionSets, effectsNamed } from '../../judge/effects.ts';
import {
  failureObstacle,
  misfit,
  narrowToPartitions,
  neededWrite,
  refuseBlindEffects,
  unsetVariables,
} from './obstacles.ts';
import type { SelectedCase } from './selection.ts';
import type { Obstacle, Run } from './state.ts';
import { surveyAll, type Survey } from './survey.ts';
import { withFacts } from './trial.ts';

/** For each selected case, what it will meet or what stands in its way. Faulty input is thrown. */
export async function prepareCases(
  run: Run,
  options: { setUp: boolean; keepOpen: boolean },
): Promise<Map<SelectedCase, Survey | Obstacle>> {
  const startable = run.cases.filter((selected) => !unsetVariables(run, selected));
  await surveyAll(
    run,
    options,
    startable.map(({ conditions }) => conditions),
  );
  narrowToPartitions(run);
  const prepare = (selected: SelectedCase): Survey | Obstacle => {
    const unset = unsetVariables(run, selected);
    if (unset) return unset;
    const survey = run.surveyed.get(selected.conditions)!;
    if (survey instanceof Error) return failureObstacle(survey);
    const unfit = misfit(run, selected, survey);
    if (unfit) return unfit;
    if (options.setUp) refuseUnjudgeable(run, selected, survey);
    return (run.settings.callsServer ? neededWrite(run, selected, survey) : undefined) ?? survey;
  };
  const prepared = new Map(run.cases.map((selected) => [selected, prepare(selected)]));
  const isLeftOut = (each: Survey | Obstacle): boolean => 'reason' in each && each.reason === 'unavailable';
  await refuseBlindEffects(
    run,
    [...prepared].flatMap(([selected, each]) => (isLeftOut(each) ? [] : selected.case)),
  );
  return prepared;
}

/** The case uses a fact or a ledger that its fixture does not have. */
function refuseUnjudgeable({ config }: Run, selected: SelectedCase, { facts }: Survey): void {
  try {
    const { forbidden_effects = [], required_effects = [] } = withFacts(selected.case, facts).expected;
    const effects = effectsNamed([...forbidden_effects, ...required_effects], config.effects ?? {}, facts);
    for (const [name, effect] of selected.conditions.fixture?.ledger === undefined ? effects : []) {
      if (conditionSets(effect).every(({ ledger }) => ledger !== undefined))
        throw new InputError(`The effect "${name}" reads a ledger, and this case has no fixture with one.`);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw faultsError([{ message: error.message, location: selected.locate(['case_id']) }]);
  }
}
