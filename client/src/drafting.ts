// Drafting cases, saving a trace as one, and a model's review.
import * as vscode from 'vscode';
import { draftSummary, savedCaseNotes } from '../../server/src/formats/drafting-words.ts';
import { EXIT } from '../../server/src/formats/errors.ts';
import type { JobEvent } from '../../server/src/formats/events.ts';
import type { FromOverview } from '../../server/src/formats/inspector/shell.ts';
import type { TraceAction } from '../../server/src/formats/inspector/trace.ts';
import type { JobRequests } from '../../server/src/formats/job.ts';
import { DEFAULT_CAP_USD } from '../../server/src/formats/limits.ts';
import { dollars } from '../../server/src/formats/words.ts';
import type { App } from './app.ts';
import { asText, editorHost } from './host.ts';
import type { Job, Subject } from './jobs/job.ts';
import { rangeOf, uriOf } from './positions.ts';
import { startWithModels } from './runs/start.ts';
import { chooseFolder, requireTrust, saveFilesIn } from './workspace.ts';

const NONE = '(none)';

export class Drafting {
  constructor(private readonly app: App) {
    app.inspector.channel<never, FromOverview>('overview', () => this.review());
  }

  /** `tools`: only for these and their look-alikes. */
  async draftCases(from?: unknown, tools?: string[], toolsFile?: string): Promise<void> {
    const subject = await this.subjectOf(from);
    if (!subject) return;
    const { offerOf } = await import('./run-files.ts');
    const { fixtures, principals, surfaces } = await offerOf(subject.folder.uri.fsPath);
    const options = {
      fixture: fixtures.length > 0 ? [...fixtures.map(({ name }) => name), NONE] : [],
      principal: principals.length > 0 ? [...principals, NONE] : [],
      surface: surfaces.length > 1 ? surfaces : [],
    };
    const chosen: { fixture?: string | false; principal?: string | false; surface?: string } = {};
    for (const [field, names] of Object.entries(options).filter(([, each]) => each.length > 0)) {
      const items = names.map((name) => ({ label: asText(name), name }));
      const picked = await vscode.window.showQuickPick(items, { title: `The ${field} of the drafted cases` });
      if (!picked) return;
      Object.assign(chosen, { [field]: picked.name !== NONE && picked.name });
    }
    const job = await this.askModel('draft', subject, { ...chosen, tools, toolsFile });
    if (!job) return;
    const report = lastEvent(job, 'drafted')?.report;
    if (!report?.file) return tellFailure(job, 'No cases were drafted.');
    await vscode.window.showTextDocument(uriOf(subject.folder, report.file), {
      viewColumn: this.app.inspector.otherColumn,
    });
    const text = `${draftSummary(report)} Read them, as it has not seen your data. ${job.finished?.error ?? ''}`;
    void vscode.window.showInformationMessage(asText(text));
  }

  /** The server's catalog, or the trace that `from` names. */
  async review(from?: unknown, trial?: string): Promise<void> {
    const subject = await this.subjectOf(from);
    if (!subject) return;
    const files = from instanceof vscode.Uri && from.path.endsWith('.jsonl') ? [from.fsPath] : [];
    await this.askModel('review', subject, { files, trial }, () =>
      this.app.inspector.show({ screen: 'overview' }),
    );
  }

  async saveCase(from?: unknown, trial?: string): Promise<void> {
    const { jobs, context, inspector } = this.app;
    const file = from instanceof vscode.Uri ? from : await chooseTrace();
    const subject = file && (await this.subjectOf(file));
    if (!file || !subject) return;
    await saveFilesIn(subject.folder);
    // Unlike the choice of a server, these answers do not hold for the next time.
    const end = new vscode.CancellationTokenSource();
    const host = editorHost(context.secrets, end.token, new Map());
    const job = await jobs.start(
      'regression',
      subject,
      { file: file.fsPath, trial, isAttended: true },
      { host },
    );
    if (!job) return;
    await job.ended.finally(() => end.cancel());
    const report = lastEvent(job, 'case_saved')?.report;
    if (!report?.location) return tellFailure(job, 'No case was saved.');
    await vscode.window.showTextDocument(uriOf(subject.folder, report.location.file), {
      viewColumn: inspector.otherColumn,
      selection: rangeOf(report.location),
    });
    void vscode.window.showInformationMessage(asText(savedCaseNotes(report).join(' ')));
  }

  actOnTrace(file: vscode.Uri, { action, trial }: TraceAction): Promise<void> {
    const number = trial === undefined ? undefined : String(trial + 1);
    return action === 'review' ? this.review(file, number) : this.saveCase(file, number);
  }

  private async subjectOf(from: unknown): Promise<Subject | undefined> {
    if (!requireTrust()) return undefined;
    if (!(from instanceof vscode.Uri)) return this.app.currentSubject();
    const folder = await chooseFolder(from);
    return folder && this.app.jobs.subjectIn(folder);
  }

  /** Yields the job once it has ended. If it would not fit the cap, the user may raise that. */
  private async askModel<Kind extends 'draft' | 'review'>(
    kind: Kind,
    subject: Subject,
    request: Omit<JobRequests[Kind], 'root' | 'server'>,
    onStart?: () => void,
  ): Promise<Job | undefined> {
    const { app } = this;
    const [model] = (await app.models.require('ask', subject.folder)) ?? [];
    const job = model && (await startWithModels(app, kind, subject, { ...request, model }));
    if (!job) return undefined;
    onStart?.();
    const title = asText(`${kind === 'draft' ? 'Drafting cases' : 'Reviewing'} with ${model}`);
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (_progress, token) => (token.onCancellationRequested(() => job.cancel()), job.ended),
    );
    const estimate = lastEvent(job, 'estimate');
    const cap = request.maxCost ?? DEFAULT_CAP_USD;
    if (!estimate || estimate.least_cap_usd <= cap || job.finished?.exit_code !== EXIT.badInput) return job;
    const action = `Spend up to ${dollars(estimate.least_cap_usd)}`;
    const message = `This will cost about ${dollars(estimate.cost_usd)}, and does not fit the cap of ${dollars(cap)}.`;
    if ((await vscode.window.showWarningMessage(message, { modal: true }, action)) !== action)
      return undefined;
    return this.askModel(kind, subject, { ...request, maxCost: estimate.least_cap_usd }, onStart);
  }
}

function lastEvent<Type extends JobEvent['type']>(
  { messages }: Job,
  type: Type,
): Extract<JobEvent, { type: Type }> | undefined {
  return messages
    .flatMap((message) => (message.type === 'events' ? message.events : []))
    .findLast((event): event is Extract<JobEvent, { type: Type }> => event.type === type);
}

function tellFailure({ finished }: Job, what: string): void {
  if (finished?.exit_code !== EXIT.cancelled)
    void vscode.window.showErrorMessage(asText(`${what} ${finished?.error ?? ''}`));
}

/** The one in the active tab, or else one that the user finds. */
async function chooseTrace(): Promise<vscode.Uri | undefined> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputCustom && input.viewType === 'mcpAssay.trace') return input.uri;
  const options = { title: 'A trace or cassette', filters: { 'JSON Lines': ['jsonl'] } };
  return (await vscode.window.showOpenDialog(options))?.[0];
}
