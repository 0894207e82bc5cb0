import { advice } from '../../formats/advice.ts';
import type { Cassette } from '../../agent/cassettes.ts';
import type { Conditions } from '../../agent/conditions.ts';
import { listOf } from '../../formats/words.ts';
import { groupBy } from '../../judge/tally.ts';
import { repeatsUpTo } from './ask.ts';
import { misfit, narrowToPartitions, refuseBlindEffects } from './obstacles.ts';
import { prepareCases, soundSurvey } from './prepare.ts';
import { runTrials } from './schedule.ts';
import type { SelectedCase } from './selection.ts';
import { caseDigests, changesSince } from './staleness.ts';
import { FIXED, type Obstacle, type PlannedTrial, type Run } from './state.ts';
import { surveyAll, type Survey, type Surveyed } from './survey.ts';
import type { ReadyTrial } from './trial.ts';

const DAY_MS = 86_400_000;
const RECORD = advice({ terminal: 'Record it with --mode live.', editor: 'Record it with a live run.' });

interface RecordedTrial extends PlannedTrial {
  /** The newest first. There are two where one lies in each folder. */
  cassettes: Cassette[];
}

/** Judges the recorded trials again. No model is asked, and no tool is called. */
export async function replay(run: Run): Promise<void> {
  const recorded = await recordedTrials(run);
  const surveys =
    (run.server ?? run.toolsFile) ? await surveyLightly(run, recorded) : new Map<Conditions, Surveyed>();
  narrowToPartitions(run, (selected) => soundSurvey(surveys, selected)?.toolbox);
  const unfit = new Map(
    run.cases.map((selected) => {
      const survey = soundSurvey(surveys, selected);
      return [selected, survey && misfit(run, selected, survey)];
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
    const found = freshCassette(run, trial, soundSurvey(surveys, trial.selected));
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
    run.cases.every((selected) => soundSurvey(surveys, selected)),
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
  for (const selected of run.cases) {
    const isFixed = selected.case.fixed_calls !== undefined;
    const all = (await run.cassettes.ofCase(selected.case.case_id)).filter(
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
  if (!newest)
    return { reason: 'missing-cassette', message: `There is no cassette for this trial. ${RECORD}` };
  const today = { ...survey?.digests, ...caseDigests(run, selected, model) };
  const changes = ({ start }: Cassette): string[] => changesSince(start.digests, today);
  return (
    cassettes.find((each) => changes(each).length === 0) ?? {
      reason: 'stale-cassette',
      message: `Changed since the recording: ${listOf(changes(newest))}. ${RECORD}`,
    }
  );
}

/** A replay runs no set-up, unless it is a disposable fixture's and the catalog seems to depend on it. */
async function surveyLightly(run: Run, trials: readonly RecordedTrial[]): Promise<Map<Conditions, Surveyed>> {
  const surveys = await surveyAll(run, { setUp: false });
  const isDoubtful = (selected: SelectedCase, { start }: Cassette): boolean => {
    const { fixture } = selected.conditions;
    if (!run.server || !fixture?.disposable || fixture.setup === undefined) return false;
    const survey = soundSurvey(surveys, selected);
    return !survey || changesSince(start.digests, survey.digests).length > 0;
  };
  const doubtful = trials.flatMap(({ selected, cassettes }) =>
    cassettes.some((each) => isDoubtful(selected, each)) ? selected.conditions : [],
  );
  return doubtful.length === 0
    ? surveys
    : new Map([...surveys, ...(await surveyAll(run, { setUp: true }, doubtful))]);
}

function noteFreshness(run: Run, played: readonly Cassette[], catalogChecked: boolean): void {
  const { maxAgeDays } = run.settings;
  const oldest = Date.now() - (maxAgeDays ?? Infinity) * DAY_MS;
  const expired = played
    .filter(({ start }) => Date.parse(start.recorded_at) < oldest)
    .map(({ file }) => file);
  run.freshness = { catalog_checked: catalogChecked, max_age_days: maxAgeDays, expired };
}
