import { Cassettes } from '../../agent/cassettes.ts';
import type { Conditions } from '../../agent/conditions.ts';
import { PortablePaths } from '../../agent/portable-paths.ts';
import type { Config } from '../../formats/config.ts';
import type { Finding } from '../../formats/finding.ts';
import type { JobContext } from '../../formats/job.ts';
import type { Surface } from '../../formats/run-config.ts';
import type { RunReason } from '../../formats/run-reasons.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';
import type { TrialEvent } from '../../formats/trial.ts';
import type { Spending } from '../../agent/model.ts';
import { judgeTrial } from '../../judge/trial.ts';
import { unrunTrial } from '../../judge/unrun.ts';
import type { CatalogText } from '../../locate/json/catalog-text.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import type { LiveServer } from '../live-server.ts';
import type { RunSettings } from './request.ts';
import type { SelectedCase } from './selection.ts';
import { Stages } from './stage.ts';
import type { Survey, Surveyed } from './survey.ts';

/** The model of a case that lists its calls. */
export const FIXED = 'fixed';

export interface PlannedTrial {
  selected: SelectedCase;
  model: string;
  repeat: number;
  /** Which overlay it is shown, where a job compares several. */
  arm?: string;
}

/** Why a trial is not run. */
export interface Obstacle {
  reason: RunReason;
  message: string;
}

export interface RunInputs {
  settings: RunSettings;
  config: Config;
  cases: SelectedCase[];
  surface: Surface;
  surfaceName?: string;
  routesFile?: CatalogText;
  toolsFile?: CatalogText;
}

/** One run: what it was given, and what it has found so far. */
export class Run implements RunInputs {
  declare readonly settings: RunSettings;
  declare readonly config: Config;
  declare cases: SelectedCase[];
  declare readonly surface: Surface;
  declare readonly surfaceName?: string;
  declare readonly routesFile?: CatalogText;
  declare readonly toolsFile?: CatalogText;
  readonly stages: Stages;
  readonly cassettes: Cassettes;
  /** Of the workspace. */
  readonly paths: PortablePaths;
  /** The last word on each principal and fixture. */
  readonly surveyed = new Map<Conditions, Surveyed>();
  /** What is amiss in the cases, short of an error. */
  readonly caseFindings: Finding[] = [];
  /** Before any survey, as in the build. */
  earlyFailure?: StartFailure;
  capUsd?: number;
  /** The cases of all shards, once `cases` has been narrowed to those of one. */
  wholeSelection?: SelectedCase[];
  freshness?: RunReport['freshness'];
  /** In the order of the plan. */
  readonly results = new Map<PlannedTrial, { index: number; report?: TrialReport; events?: TrialEvent[] }>();

  constructor(
    inputs: RunInputs,
    readonly server: LiveServer | undefined,
    readonly context: JobContext,
  ) {
    Object.assign(this, inputs);
    const { settings, config } = inputs;
    this.stages = new Stages(server?.target.launch, settings, config.confirmation, context);
    this.cassettes = new Cassettes(settings.root);
    this.paths = PortablePaths.ofWorkspace(settings.root);
  }

  get surveys(): Survey[] {
    return [...this.surveyed.values()].flatMap((each) => (each instanceof Error ? [] : each));
  }

  get startFailure(): StartFailure | undefined {
    return this.earlyFailure ?? [...this.surveyed.values()].find((each) => each instanceof StartFailure);
  }

  /** Undefined if the catalog could not be had, or was not asked for. */
  surveyOf({ conditions }: SelectedCase): Survey | undefined {
    const survey = this.surveyed.get(conditions);
    return survey instanceof Error ? undefined : survey;
  }

  announce(trials: readonly PlannedTrial[], estimate?: Spending): void {
    trials.forEach((trial, index) => this.results.set(trial, { index }));
    this.context.emit({
      type: 'plan',
      mode: this.settings.mode,
      calls_server: this.settings.callsServer,
      trials: trials.map(({ selected, model, repeat, arm }) => ({
        case_id: selected.case.case_id,
        model,
        repeat,
        arm,
      })),
      estimate,
    });
  }

  show(trial: PlannedTrial, event: TrialEvent): void {
    this.context.emit({ type: 'trial', trial: this.results.get(trial)!.index, event });
  }

  /** Secrets are masked in the events, so they must be in the answer key too, or a leak of one would go unseen. */
  judge({ selected }: PlannedTrial, events: readonly TrialEvent[]): TrialReport {
    const { redact } = this.context;
    return judgeTrial(events, redact(selected.case), redact(this.config.effects));
  }

  finish(trial: PlannedTrial, report: TrialReport, events?: TrialEvent[]): void {
    const { index } = Object.assign(this.results.get(trial)!, { report, events });
    this.context.emit({ type: 'judged', trial: index, report });
  }

  leaveOut(trial: PlannedTrial, { reason, message }: Obstacle): void {
    this.finish(trial, unrunTrial(trial.selected.case, trial, reason, message));
  }
}
