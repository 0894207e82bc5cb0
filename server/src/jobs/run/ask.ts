import type { Models, PlannedConversation, Spending } from '../../agent/model.ts';
import { InputError } from '../../formats/errors.ts';
import { groupBy } from '../../formats/lists.ts';
import type { TrialEvent, TrialStart } from '../../formats/trial.ts';
import { prepareCases } from './prepare.ts';
import { runTrials } from './schedule.ts';
import { caseDigests, changesSince } from './staleness.ts';
import { FIXED, type Obstacle, type PlannedTrial, type Run } from './state.ts';
import type { Survey } from './survey.ts';
import { isComplete, likelyTurns, openingOf, withFacts, type ReadyTrial } from './trial.ts';

const NEEDS_SERVER: Obstacle = {
  reason: 'not-observable',
  message: 'Fixed calls test the server, which schema mode does not call.',
};

export function repeatsUpTo(last: number): number[] {
  return Array.from({ length: last }, (_, index) => index + 1);
}

/** The mode `dry`: each case is held against the catalog. */
export async function dryRun(run: Run): Promise<void> {
  const prepared = await prepareCases(run, { setUp: run.settings.fixtures === true, keepOpen: false });
  const plan = run.cases.map((selected) => ({
    selected,
    model: selected.case.fixed_calls ? FIXED : 'none',
    repeat: 1,
  }));
  run.announce(plan);
  for (const trial of plan) {
    const found = prepared.get(trial.selected)!;
    run.leaveOut(
      trial,
      'reason' in found ? found : { reason: 'dry-run', message: 'Its routes and arguments exist.' },
    );
  }
}

export type Plan = (ReadyTrial | (PlannedTrial & { obstacle: Obstacle }))[];

/** Each case with each model and repeat. The stages that they can share are left open. */
export async function planTrials(run: Run, models: Models | undefined): Promise<Plan> {
  const { settings } = run;
  const prepared = await prepareCases(run, { setUp: true, keepOpen: true });
  const plan: Plan = [...prepared].flatMap(([selected, found]) => {
    const isFixed = selected.case.fixed_calls !== undefined;
    const obstacle = 'reason' in found ? found : isFixed && !settings.callsServer ? NEEDS_SERVER : undefined;
    return (isFixed ? [undefined] : models!.list).flatMap((chooser) =>
      repeatsUpTo(settings.repeat ?? 1).map((repeat) => {
        const trial = { selected, model: chooser?.id ?? FIXED, repeat };
        return obstacle ? { ...trial, obstacle } : { ...trial, survey: found as Survey, chooser };
      }),
    );
  });
  if (settings.recordedResults) await addRecordings(run, readyIn(plan));
  return plan;
}

function readyIn(plan: Plan): ReadyTrial[] {
  return plan.filter((trial) => 'survey' in trial);
}

/** Tells what the plan and the `further` requests will likely spend, and refuses if that is over the cap. */
export function estimatePlan(
  run: Run,
  models: Models,
  plan: Plan,
  further: readonly PlannedConversation[] = [],
): Spending {
  const conversations = readyIn(plan).flatMap(({ selected, survey, chooser: model }) => {
    const testCase = withFacts(selected.case, survey.facts);
    return model
      ? { model, opening: openingOf(run, testCase, survey), turns: likelyTurns(run, testCase) }
      : [];
  });
  return models.estimate([...conversations, ...further], (figures) =>
    run.context.emit({ type: 'estimate', trials: conversations.length, ...figures }),
  );
}

/** The modes `schema` and `live`. `models` is missing if every case lists its calls. */
export async function askModels(run: Run, models: Models | undefined): Promise<void> {
  const plan = await planTrials(run, models);
  const estimate = models && estimatePlan(run, models, plan);
  if (!run.settings.estimateOnly) await playPlan(run, models, plan, estimate);
}

export async function playPlan(
  run: Run,
  models: Models | undefined,
  plan: Plan,
  estimate: Spending | undefined,
): Promise<void> {
  const { settings, context } = run;
  run.capUsd = estimate?.cap_usd;
  run.announce(plan, estimate);
  for (const trial of plan) if ('obstacle' in trial) run.leaveOut(trial, trial.obstacle);

  const records = settings.mode === 'live' && settings.record !== false;
  await runTrials(run, readyIn(plan), async (trial, events) => {
    const report = run.judge(trial, events);
    run.finish(
      trial,
      records && isComplete(events) ? { ...report, cassette: await keep(run, trial, events) } : report,
      events,
    );
    if (models) context.emit({ type: 'spent', ...models.spent() });
  });
}

/** A changed catalog or request leaves the server's answers as good as they were. Other conditions do not. */
async function addRecordings(run: Run, trials: readonly ReadyTrial[]): Promise<void> {
  for (const [caseId, own] of groupBy(trials, ({ selected }) => selected.case.case_id)) {
    const { conditions } = caseDigests(run, own[0]!.selected, FIXED);
    const all = await run.cassettes.ofCase(caseId);
    const recordings = all.filter(({ start }) => start.digests.conditions === conditions);
    for (const trial of own) trial.recordings = recordings;
  }
  if (trials.length > 0 && trials.every(({ recordings }) => recordings?.length === 0))
    throw new InputError(
      '--recorded-results needs cassettes, and these cases have none. Record them with --mode live.',
    );
}

/** The last repeat also clears away stale ones beyond it, which no replay could ever pass again. */
async function keep(
  run: Run,
  { selected, model, repeat, survey }: ReadyTrial,
  events: TrialEvent[],
): Promise<string> {
  const { cassettes, settings, surfaceName } = run;
  const file = await cassettes.write(events[0] as TrialStart, events);
  if (repeat < (settings.repeat ?? 1)) return file;
  const today = { ...survey.digests, ...caseDigests(run, selected, model) };
  const recorded = await cassettes.ofCase(selected.case.case_id).catch((error: unknown) => {
    // A damaged one is for a replay to report.
    if (error instanceof InputError) return [];
    throw error;
  });
  for (const cassette of recorded) {
    const { start } = cassette;
    const isLeftOver = start.model === model && start.surface_name === surfaceName && start.repeat > repeat;
    if (isLeftOver && changesSince(start.digests, today).length > 0) await cassettes.remove(cassette);
  }
  return file;
}
