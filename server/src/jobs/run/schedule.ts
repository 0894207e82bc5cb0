import pLimit from 'p-limit';
import { FixtureFailure } from '../../agent/fixture.ts';
import { groupBy } from '../../formats/lists.ts';
import type { TrialEvent } from '../../formats/trial.ts';
import { flattenSteps } from '../../judge/steps.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { failureObstacle, isWrite, mayWrite } from './obstacles.ts';
import type { Stage } from './stage.ts';
import type { Obstacle, Run } from './state.ts';
import { allEnded, isSelfContained } from './survey.ts';
import { playTrial, type ReadyTrial } from './trial.ts';

export const DEFAULT_CONCURRENCY = 16;
/** After so many trials in a row that a provider's outage has cut, its model is given up. */
const OUTAGES_BORNE = 5;

/** `shared`: one server for many. `own`: a fresh fixture and server. `alone`: those, while no other trial runs. */
type Need = 'shared' | 'own' | 'alone';

function needOf(run: Run, { selected, survey }: ReadyTrial): Need {
  if (!run.settings.callsServer) return 'shared';
  const { fixture } = selected.conditions;
  const { expected, fixed_calls = [], partition } = selected.case;
  const canWrite = mayWrite(run, selected);
  // Lines of a ledger do not say whose call they are about.
  const hasLedger = fixture?.ledger !== undefined;
  if (!isSelfContained(selected.conditions, run)) return canWrite || hasLedger ? 'alone' : 'shared';
  const expectsWrite =
    [...flattenSteps(expected.calls), ...fixed_calls].some((call) => isWrite(survey.toolbox, call)) ||
    (expected.state ?? expected.required_effects) !== undefined ||
    partition === 'mutating' ||
    partition === 'destructive';
  if (!canWrite || !expectsWrite) return hasLedger ? 'own' : 'shared';
  // Only a process of our own on a disposable fixture keeps its changes to itself.
  return fixture?.disposable && run.server?.target.launch.transport === 'stdio' ? 'own' : 'alone';
}

/** Runs the trials as far side by side as they cannot disturb each other. */
export async function runTrials(
  run: Run,
  trials: readonly ReadyTrial[],
  conclude: (trial: ReadyTrial, events: TrialEvent[]) => Promise<void>,
): Promise<void> {
  const needs = new Map(trials.map((trial) => [trial, needOf(run, trial)]));
  const stops = new Stops(run);
  const play = async (trial: ReadyTrial, shared?: () => Promise<Stage>): Promise<void> => {
    const stop = stops.before(trial);
    if (stop) return run.leaveOut(trial, stop);
    try {
      const events = await playTrial(
        run,
        trial,
        needs.get(trial) === 'shared' ? await shared?.() : undefined,
      );
      stops.after(trial, events);
      await conclude(trial, events);
    } catch (error) {
      const isOutside = error instanceof StartFailure || error instanceof FixtureFailure;
      const obstacle = run.context.signal.aborted ? stops.before(trial) : isOutside && failureObstacle(error);
      if (obstacle) return run.leaveOut(trial, obstacle);
      stops.all = { reason: 'cancelled', message: 'The run failed before this trial.' };
      throw error;
    }
  };
  const sideBySide = (
    wave: readonly ReadyTrial[],
    shared: (trial: ReadyTrial) => Promise<Stage>,
  ): Promise<void> =>
    allEnded(
      [...groupBy(wave, ({ model }) => model).values()].flatMap((own) => {
        const limit = pLimit(run.settings.concurrency ?? DEFAULT_CONCURRENCY);
        return own.map((trial) => limit(() => play(trial, () => shared(trial))));
      }),
    );

  const together = trials.filter((trial) => needs.get(trial) !== 'alone');
  await sideBySide(
    together.filter(({ survey }) => survey.stage),
    async ({ survey }) => survey.stage!,
  );
  await run.stages.closeAll();
  // These fixtures make their state outside their folder, so only one may stand at a time.
  for (const survey of new Set(together.flatMap((trial) => (trial.survey.stage ? [] : trial.survey)))) {
    let stage: Promise<Stage> | undefined;
    const wave = together.filter((trial) => trial.survey === survey);
    await sideBySide(wave, ({ selected }) => (stage ??= run.stages.make(selected.conditions, true)));
    await run.stages.closeAll();
  }
  for (const trial of trials) if (needs.get(trial) === 'alone') await play(trial);
}

/** What makes further trials pointless. */
class Stops {
  all?: Obstacle;
  private readonly byModel = new Map<string, Obstacle>();
  private readonly outages = new Map<string, number>();

  constructor(private readonly run: Run) {}

  before({ model }: ReadyTrial): Obstacle | undefined {
    if (this.run.context.signal.aborted) return { reason: 'cancelled', message: 'The run was cancelled.' };
    return this.all ?? this.byModel.get(model);
  }

  after({ model }: ReadyTrial, events: readonly TrialEvent[]): void {
    const [fault, end] = events.slice(-2);
    if (end?.type !== 'end') return;
    const message = end.message ?? '';
    if (end.reason === 'spending-cap') this.byModel.set(model, { reason: 'spending-cap', message });
    const kind = end.reason === 'provider' && fault?.type === 'provider_error' ? fault.kind : undefined;
    if (kind === 'auth' || kind === 'unknown-model')
      this.byModel.set(model, { reason: 'provider-refused', message });
    const outages = kind === 'outage' || kind === 'rate-limit' ? (this.outages.get(model) ?? 0) + 1 : 0;
    this.outages.set(model, outages);
    if (outages >= OUTAGES_BORNE) this.byModel.set(model, { reason: 'provider-outage', message });
  }
}
