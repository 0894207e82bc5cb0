import * as vscode from 'vscode';
import { ASSESSMENTS } from '../../server/src/formats/inspector/shell.ts';
import { registerAsk } from './ask/index.ts';
import { Inspector } from './inspector.ts';
import type { Subject } from './jobs/job.ts';
import { rememberJobs } from './jobs/memory.ts';
import { JobStore } from './jobs/store.ts';
import { ModelChoice } from './models/choice.ts';
import { followCatalogs } from './overview/catalog.ts';
import { showProblems } from './problems.ts';
import { Runs } from './runs/index.ts';
import { registerTools } from './tools/index.ts';
import { Traces } from './trace/index.ts';
import { chooseFolder, requireTrust } from './workspace.ts';

/** What the features share. It loads on first use, so that activation does not pay for it. */
export class App {
  readonly jobs: JobStore;
  readonly inspector: Inspector;
  readonly traces: Traces;
  readonly models: ModelChoice;
  readonly runs: Runs;
  /** Settles once the jobs from before a reload are back. */
  readonly restored: Promise<void>;

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
    onCatalog: () => void,
  ) {
    this.jobs = new JobStore(context, log);
    this.inspector = new Inspector(this);
    followCatalogs(this, onCatalog);
    this.followProblems();
    this.traces = new Traces(this);
    this.models = new ModelChoice(context);
    this.runs = new Runs(this);
    registerAsk(this);
    registerTools(this);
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
    const job = await this.jobs.start(kind, subject, { vouch });
    if (job) this.inspector.show({ screen: 'overview' });
    await job?.ended;
  }

  private followProblems(): void {
    const problems = vscode.languages.createDiagnosticCollection('mcp-assay-probes');
    this.context.subscriptions.push(
      problems,
      this.jobs.onEvents(({ job, events }) => {
        if (!ASSESSMENTS.includes(job.kind)) return;
        if (events.some(({ type }) => type === 'started')) problems.clear();
        if (events.some(({ type }) => type === 'findings'))
          showProblems(problems, job.subject.folder, job.findings);
      }),
    );
  }
}
