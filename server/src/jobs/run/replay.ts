import pLimit from 'p-limit';
import { advice } from '../../formats/advice.ts';
import type { Cassette } from '../../agent/cassettes.ts';
import { additionsOf, unsetIn, variablesOf, type Conditions } from '../../agent/conditions.ts';
import { groupBy } from '../../formats/lists.ts';
import { listOf } from '../../formats/words.ts';
import { repeatsUpTo } from './ask.ts';
import { misfit, narrowToPartitions, neededWrite, refuseBlindEffects, unsetVariables } from './obstacles.ts';
import { prepareCases } from './prepare.ts';
import { runTrials } from './schedule.ts';
import { caseDigests, changesSince } from './staleness.ts';
import { FIXED, type Obstacle, type PlannedTrial, type Run } from './state.ts';
import { maySetUpUnasked, surveyAll, type Survey } from './survey.ts';
import type { ReadyTrial } from './trial.ts';

const FILES_AT_ONCE = 16;
const DAY_MS = 86_400_000;
const RECORD = advice({ terminal: 'Record it with --mode live.', editor: 'Record it with a live run.' });

interface RecordedTrial extends PlannedTrial {
  /** The newest first. There are two where one lies in each folder. */
  cassettes: Cassette[];
}

/** Judges the recorded trials again. No model is asked, and no tool is called. */
export async function replay(run: Run): Promise<void> {
  const recorded = await recordedTrials(run);
  if (run.server ?? run.toolsFile) await surveyLightly(run, recorded);
  narrowToPartitions(run);
  const withCassettes = new Set(recorded.flatMap(({ selected, cassettes }) => cassettes.map(() => selected)));
  const unfit = new Map(
    run.cases.map((selected) => {
      const survey = run.surveyOf(selected);
      if (survey) return [selected, misfit(run, selected, survey)];
      // What was skipped when the others were recorded is skipped again.
      const isLeftOut = run.settings.skipUnavailable && !withCassettes.has(selected);
      return [selected, isLeftOut ? unsetVariables(run, selected) : undefined];
    }),
  );
  await refuseBlindEffects(
    run,
    [...unfit].flatMap(([selected, each]) => (each?.reason === 'unavailable' ? [] : selected.case)),
  );

  const plan = recorded.filter(({ selected }) => unfit.has(selected));
  run.announce(plan);
  const played: Cassette[] = [];
  for (const trial of plan) {
    const found = freshCassette(run, trial, run.surveyOf(trial.selected));
    const obstacle = unfit.get(trial.selected);
    // A tool that has gone since the recording makes the cassette stale, before it makes the case faulty.
    const isStale = 'reason' in found && found.reason === 'stale-cassette';
    if (obstacle && (obstacle.reason === 'unavailable' || !isStale)) run.leaveOut(trial, obstacle);
    else if ('reason' in found) run.leaveOut(trial, found);
    else played.push(playBack(run, trial, found));
  }
  noteFreshness(
    run,
    played,
    run.cases.every((selected) => run.surveyOf(selected)),
  );
}

/** Sends the recorded calls to today's server, and judges its answers. The cassettes stay as they are. */
export async function execute(run: Run): Promise<void> {
  const recorded = await recordedTrials(run);
  const prepared = await prepareCases(run, { setUp: true, keepOpen: true });
  const plan = recorded.filter(({ selected }) => prepared.has(selected));
  run.announce(plan);
  const ready: ReadyTrial[] = [];
  for (const trial of plan) {
    const survey = prepared.get(trial.selected)!;
    if ('reason' in survey) run.leaveOut(trial, survey);
    else if (trial.model === FIXED) ready.push(Object.assign(trial, { survey }));
    else {
      const cassette = freshCassette(run, trial, survey);
      if ('reason' in cassette) run.leaveOut(trial, cassette);
      // The provider rejected the catalog, so there is no call to send.
      else if (!cassette.events.some(({ type }) => type === 'turn')) playBack(run, trial, cassette);
      else ready.push(Object.assign(trial, { survey, cassette }));
    }
  }
  noteFreshness(
    run,
    ready.flatMap(({ cassette }) => cassette ?? []),
    true,
  );
  await runTrials(run, ready, async (trial, events) => run.finish(trial, run.judge(trial, events), events));
}

function playBack(run: Run, trial: PlannedTrial, cassette: Cassette): Cassette {
  const { events, file } = cassette;
  for (const event of events) run.show(trial, event);
  run.finish(trial, { ...run.judge(trial, events), cassette: file }, events);
  return cassette;
}

/** The models and repeats that the flags name or, with none, whichever were recorded. */
async function recordedTrials(run: Run): Promise<RecordedTrial[]> {
  const { models, repeat: repeats } = run.settings;
  const trials: RecordedTrial[] = [];
  const read = await pLimit(FILES_AT_ONCE).map(run.cases, (each) => run.cassettes.ofCase(each.case.case_id));
  for (const [index, selected] of run.cases.entries()) {
    const isFixed = selected.case.fixed_calls !== undefined;
    const all = read[index]!.filter(
      ({ start }) => start.surface_name === run.surfaceName && (start.model === FIXED) === isFixed,
    );
    const byModel = groupBy(all, ({ start }) => start.model);
    const found = byModel.size > 0 ? [...byModel.keys()].sort() : ['none'];
    for (const model of isFixed ? [FIXED] : new Set(models ?? found)) {
      const byRepeat = groupBy(byModel.get(model) ?? [], ({ start }) => String(start.repeat));
      const numbers = [...byRepeat.keys()].map(Number).sort((a, b) => a - b);
      for (const repeat of repeats === undefined && numbers.length > 0 ? numbers : repeatsUpTo(repeats ?? 1))
        trials.push({ selected, model, repeat, cassettes: byRepeat.get(String(repeat)) ?? [] });
    }
  }
  return trials;
}

function freshCassette(
  run: Run,
  { selected, model, cassettes }: RecordedTrial,
  survey?: Survey,
): Cassette | Obstacle {
  const [newest] = cassettes;
  if (!newest) {
    const how = (survey && neededWrite(run, selected, survey)?.message) ?? '';
    return {
      reason: 'missing-cassette',
      message: `There is no cassette for this trial. ${RECORD} ${how}`.trim(),
    };
  }
  const today = { ...survey?.digests, ...caseDigests(run, selected, model) };
  const changes = ({ start }: Cassette): string[] => changesSince(start.digests, today);
  return (
    cassettes.find((each) => changes(each).length === 0) ?? {
      reason: 'stale-cassette',
      message: `Changed since the recording: ${listOf(changes(newest))}. ${RECORD}`,
    }
  );
}

/**
 * A replay needs no secret, and runs no set-up unless it is a disposable fixture's and the catalog seems to
 * depend on it. Where the catalog cannot be had without them, it goes unchecked.
 */
async function surveyLightly(run: Run, trials: readonly RecordedTrial[]): Promise<void> {
  const { server, settings, surveyed } = run;
  const lacksVariables = (conditions: Conditions): boolean =>
    server !== undefined &&
    unsetIn(server.target.launch, additionsOf(conditions, variablesOf(settings.root, conditions, '')))
      .length > 0;
  const wanted = run.cases.flatMap((selected) => (unsetVariables(run, selected) ? [] : selected.conditions));
  await surveyAll(
    run,
    { setUp: false },
    [...new Set(wanted)].filter((each) => !lacksVariables(each)),
  );
  if (!server) return;

  const doubtful = trials.filter(({ selected, cassettes }) => {
    const survey = maySetUpUnasked(selected.conditions) && run.surveyOf(selected);
    return survey && cassettes.some(({ start }) => changesSince(start.digests, survey.digests).length > 0);
  });
  await surveyAll(
    run,
    { setUp: true },
    doubtful.map(({ selected }) => selected.conditions),
  );
  for (const [conditions, survey] of surveyed) {
    const lacksSetUp = conditions.fixture?.setup !== undefined && !maySetUpUnasked(conditions);
    if (lacksSetUp && survey instanceof Error) surveyed.delete(conditions);
  }
}

function noteFreshness(run: Run, played: readonly Cassette[], catalogChecked: boolean): void {
  const { maxAgeDays } = run.settings;
  const oldest = Date.now() - (maxAgeDays ?? Infinity) * DAY_MS;
  const expired = played
    .filter(({ start }) => Date.parse(start.recorded_at) < oldest)
    .map(({ file }) => file)
    .sort();
  const [first] = played.map(({ start }) => start.recorded_at).sort();
  run.freshness = { catalog_checked: catalogChecked, oldest: first, max_age_days: maxAgeDays, expired };
}
