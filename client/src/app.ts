import type * as vscode from 'vscode';
import { Actions } from './actions.ts';
import { registerAsk } from './ask/index.ts';
import { Drafting } from './drafting.ts';
import { registerBaseline } from './baseline/index.ts';
import { Inspector } from './inspector.ts';
import type { Subject } from './jobs/job.ts';
import { rememberJobs } from './jobs/memory.ts';
import { JobStore } from './jobs/store.ts';
import type { Language } from './language.ts';
import { Natives } from './natives.ts';
import { followCatalogs } from './overview/catalog.ts';
import { chooseProbes } from './testing/mutation.ts';
import { ModelChoice } from './models/choice.ts';
import { Patches } from './patch/index.ts';
import { Runs } from './runs/index.ts';
import { registerTools } from './tools/index.ts';
import { Traces } from './trace/index.ts';
import { RealUse } from './use/index.ts';
import { chooseFolder, requireTrust } from './workspace.ts';

/** What the features share. It loads on first use, so that activation does not pay for it. */
export class App {
  readonly jobs: JobStore;
  readonly inspector: Inspector;
  readonly natives: Natives;
  readonly actions = new Actions(this);
  readonly traces: Traces;
  readonly models: ModelChoice;
  readonly runs: Runs;
  readonly patches: Patches;
  readonly use: RealUse;
  readonly drafting: Drafting;
  /** Settles once the jobs from before a reload are back. */
  readonly restored: Promise<void>;

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
    readonly language: Language,
  ) {
    this.jobs = new JobStore(context, log);
    this.inspector = new Inspector(this);
    followCatalogs(this, () => language.catalogChanged());
    this.natives = new Natives(this);
    this.traces = new Traces(this);
    this.models = new ModelChoice(context);
    this.runs = new Runs(this);
    this.use = new RealUse(this);
    this.drafting = new Drafting(this);
    this.patches = new Patches(this);
    registerAsk(this);
    registerTools(this);
    registerBaseline(this);
    this.restored = rememberJobs(this);
  }

  /** The subject that the inspector shows, or else one in a folder that the user chooses. */
  async currentSubject(): Promise<Subject | undefined> {
    if (this.jobs.subject) return this.jobs.subject;
    const folder = requireTrust() && (await chooseFolder(undefined));
    return folder ? { folder } : undefined;
  }

  /** `from` is whatever the menu passed: a file's URI says which folder is meant. */
  async checkWorkspace(from?: unknown): Promise<void> {
    const folder = requireTrust() && (await chooseFolder(from));
    if (folder) await this.assess('check', { folder });
  }

  /** Shows the job in Overview, and settles when it has ended. */
  async assess(kind: 'check' | 'probe', subject: Subject, vouch?: boolean): Promise<void> {
    const tree = kind === 'probe' ? await this.natives.testing.treeAsOf(subject.folder.uri) : undefined;
    const probes = await chooseProbes(tree?.leaves('probe', 'protocol') ?? []);
    const job = probes && (await this.jobs.start(kind, subject, { vouch, ...probes }));
    if (job) this.inspector.show({ screen: 'overview' });
    await job?.ended;
  }
}
