import { digestOf } from '../../agent/digest.ts';
import type { Models, PlannedConversation, Spending } from '../../agent/model.ts';
import { InputError } from '../../formats/errors.ts';
import type { ExperimentRequest, JobContext } from '../../formats/job.ts';
import type { Overlay } from '../../formats/overlay.ts';
import type { Environment } from '../../formats/run-report.ts';
import type { TrialEvent } from '../../formats/trial.ts';
import type { ArmTrial } from '../../formats/try-report.ts';
import { environmentOf } from '../../judge/environment.ts';
import { readTrace } from '../../judge/trace.ts';
import { loadConfig } from '../../workspace/config.ts';
import { LiveServer } from '../live-server.ts';
import { makeReady, readInputs, usesServer } from '../run.ts';
import { estimatePlan, planTrials, playPlan, type Plan } from '../run/ask.ts';
import { settingOf } from '../run/report.ts';
import { configured } from '../run/request.ts';
import { selectCases, type SelectedCase } from '../run/selection.ts';
import { Run, type RunInputs } from '../run/state.ts';
import type { Survey } from '../run/survey.ts';
import type { Origin } from './changes.ts';

export interface Arm {
  name: string;
  overlay?: Overlay;
}

export const BEFORE: Arm = { name: 'before' };

/** Rounds of trials on one server, with one set of models under one cap. Nothing is recorded. */
export class Experiment {
  /** The events of each trial that ran, in any round. */
  readonly traces = new Map<ArmTrial, TrialEvent[]>();
  readonly played: ArmTrial[] = [];
  private readonly startedAt = new Date().toISOString();
  private readonly surveys: Survey[] = [];
  private plan: Plan = [];
  models!: Models;
  /** The round that is prepared or was last played. */
  run: Run;

  private constructor(
    private readonly inputs: RunInputs,
    /** Every case of the files, selected or not. */
    readonly pool: SelectedCase[],
    server: LiveServer | undefined,
    context: JobContext,
  ) {
    this.run = new Run(inputs, server, context);
  }

  /** `work` finds the selected cases prepared. A server or fixture that cannot be had for any of them is thrown. */
  static async use<T>(
    request: ExperimentRequest,
    context: JobContext,
    work: (experiment: Experiment) => Promise<T>,
  ): Promise<T> {
    const mode = await modeOf(request);
    const inputs = await readInputs({ ...request, mode, record: false }, context);
    const { root, files, cases, categories } = inputs.settings;
    const isNarrowed = (cases ?? categories) !== undefined && request.siblings !== false;
    const all = isNarrowed ? await selectCases({ root, files }, inputs.config, context) : inputs.cases;
    const pool = all.filter((each) => !each.case.fixed_calls);
    const chosen = new Set(inputs.cases.map((each) => each.case.case_id));
    const selected = pool.filter((each) => chosen.has(each.case.case_id));
    if (selected.length === 0)
      throw new InputError('No selected case asks a model, so no text could change its outcome.');

    const on = async (server?: LiveServer): Promise<T> => {
      const experiment = new Experiment({ ...inputs, cases: selected }, pool, server, context);
      try {
        experiment.models = (await makeReady(experiment.run))!;
        await experiment.prepare(selected);
        return await work(experiment);
      } finally {
        await experiment.run.stages.closeAll();
      }
    };
    return (await usesServer(inputs.settings)) ? LiveServer.use(request, context, on) : on();
  }

  /** Of the principals' catalogs, the largest that has these tools. */
  surveyWith(tools: readonly string[] = []): Survey {
    const scoreOf = ({ toolbox }: Survey): number => tools.filter((name) => toolbox.entryOf(name)).length;
    return this.surveys.toSorted(
      (a, b) => scoreOf(b) - scoreOf(a) || b.toolbox.names.length - a.toolbox.names.length,
    )[0]!;
  }

  originOf(tools: readonly string[]): Origin {
    const { settings, toolsFile, server } = this.run;
    return {
      root: settings.root,
      catalog: this.surveyWith(tools).toolbox.catalog,
      toolsFile,
      target: server?.target,
    };
  }

  /** Makes the next round one of these cases. */
  async prepare(cases: SelectedCase[]): Promise<void> {
    const { server, context, stages } = this.run;
    await stages.closeAll();
    this.run = new Run({ ...this.inputs, cases }, server, context);
    this.plan = await planTrials(this.run, this.models);
    this.surveys.push(...this.run.surveys);
    if (this.run.surveys.length > 0) return;
    const obstacle = this.plan.find((trial) => 'obstacle' in trial)?.obstacle;
    throw this.run.startFailure ?? new InputError(`No case can run. ${obstacle?.message}`);
  }

  /** Throws an `InputError` if that is over the cap. */
  estimate(arms: readonly Arm[], further?: readonly PlannedConversation[]): Spending {
    return estimatePlan(this.run, this.models, this.planOf(arms), further);
  }

  /** Each arm's trials, by its name. */
  async play(arms: readonly Arm[], estimate?: Spending): Promise<Map<string, ArmTrial[]>> {
    const { run } = this;
    await playPlan(run, this.models, this.planOf(arms), estimate);
    const byArm = new Map(arms.map(({ name }): [string, ArmTrial[]] => [name, []]));
    for (const [{ arm }, { index, report, events }] of run.results) {
      const trial = { ...report!, arm: arm!, index };
      byArm.get(arm!)!.push(trial);
      this.played.push(trial);
      if (events) this.traces.set(trial, events);
    }
    return byArm;
  }

  environment(): Environment {
    const { run, startedAt } = this;
    const setting = {
      ...settingOf(run, this.surveyWith().toolbox.catalog),
      capUsd: this.models.spent().cap_usd,
    };
    const traces = [...this.traces.values()].map(readTrace);
    return environmentOf({ ...setting, mode: run.settings.mode, startedAt }, this.played, traces);
  }

  /** Twins stand side by side and take turns to go first, so that the cap, an outage or drift meets each arm alike. */
  private planOf(arms: readonly Arm[]): Plan {
    const surveys = arms.map(
      ({ overlay }) => new Map(this.run.surveys.map((each) => [each, overlaid(each, overlay)])),
    );
    return this.plan.flatMap((trial, place) =>
      arms.map((_, turn) => {
        const at = (place + turn) % arms.length;
        const arm = arms[at]!.name;
        return 'survey' in trial
          ? { ...trial, arm, survey: surveys[at]!.get(trial.survey)! }
          : { ...trial, arm };
      }),
    );
  }
}

function overlaid(survey: Survey, overlay: Overlay | undefined): Survey {
  if (!overlay) return survey;
  const digests = { ...survey.digests, catalog: digestOf([survey.digests.catalog, overlay]) };
  return { ...survey, toolbox: survey.toolbox.withOverlay(overlay), digests };
}

async function modeOf({
  mode,
  preset,
  toolsFile,
  recordedResults,
  root,
  configFile,
}: ExperimentRequest): Promise<'live' | 'schema'> {
  if (mode === 'live' || mode === 'schema') return mode;
  if (mode !== undefined)
    throw new InputError(
      `Only a model that is asked afresh can show what a text changes, and --mode ${mode} asks none. Use live or schema.`,
    );
  const presetMode =
    preset && configured('preset', preset, (await loadConfig(root, configFile)).presets).mode;
  return toolsFile !== undefined || recordedResults || presetMode === 'schema' ? 'schema' : 'live';
}
