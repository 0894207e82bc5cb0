import * as vscode from 'vscode';
import { messageOf } from '../../../server/src/formats/errors.ts';
import type { ChosenModels, FromRuns, ToRuns } from '../../../server/src/formats/inspector/runs.ts';
import { CASE_FILES, CONFIG_FILE } from '../../../server/src/formats/names.ts';
import type { App } from '../app.ts';
import type { Job, Subject } from '../jobs/job.ts';
import { setKey } from '../models/keys.ts';
import { rangeOf, uriOf } from '../positions.ts';
import type { History } from './history.ts';
import { startRun } from './start.ts';

/** A save or a checkout touches several files at once. */
const SETTLE_MS = 100;

/** The client's side of Runs, and of what Ask shares with it: the folder's cases and the chosen models. */
export class Runs {
  private readonly post: (message: ToRuns) => void;
  private loaded?: Promise<History>;
  /** Only once a screen has asked for the cases. */
  private watcher?: vscode.FileSystemWatcher;
  private settling?: NodeJS.Timeout;
  private lastOffer = 0;

  constructor(private readonly app: App) {
    const { context, inspector, jobs, models } = app;
    this.post = inspector.channel<ToRuns, FromRuns>('runs', (message) => this.receive(message));
    context.subscriptions.push(
      inspector.onDidSync(() => this.sync()),
      models.onDidChange(() => this.post({ type: 'models', models: models.chosen })),
      jobs.onEvents(({ job, events }) => {
        if (job.kind !== 'run' || !events.some(({ type }) => type === 'finished')) return;
        this.tellReport(job);
        this.refresh();
      }),
    );
  }

  /** With one folder there is nothing to ask, even before its first job. */
  get subject(): Subject | undefined {
    const [folder, other] = vscode.workspace.workspaceFolders ?? [];
    return this.app.jobs.subject ?? (folder && !other ? { folder } : undefined);
  }

  chooseModels(use: keyof ChosenModels): Promise<unknown> {
    return this.app.models.choose(use, this.subject?.folder);
  }

  setKey(): Promise<void> {
    return setKey(this.app.context.secrets);
  }

  private get history(): Promise<History> {
    return (this.loaded ??= import('../run-files.ts').then(
      ({ History }) => new History(this.app.jobs, this.post),
    ));
  }

  private sync(): void {
    this.post({ type: 'models', models: this.app.models.chosen });
    const job = this.app.jobs.shown.find(({ kind, finished }) => kind === 'run' && finished);
    if (job) this.tellReport(job);
    this.refresh();
  }

  private tellReport(job: Job): void {
    this.quietly(this.history.then((history) => history.tellReport(job)));
  }

  private refresh(): void {
    clearTimeout(this.settling);
    if (this.watcher) this.settling = setTimeout(() => this.quietly(this.offer()), SETTLE_MS);
  }

  private quietly(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.app.log.warn(messageOf(error)));
  }

  private async offer(): Promise<void> {
    const serial = ++this.lastOffer;
    const root = this.subject?.folder.uri.fsPath;
    const offer = root === undefined ? undefined : await (await import('../run-files.ts')).offerOf(root);
    if (serial === this.lastOffer) this.post({ type: 'offer', offer });
  }

  private watch(): void {
    if (this.watcher) return;
    const watcher = vscode.workspace.createFileSystemWatcher(`**/{${[...CASE_FILES, CONFIG_FILE].join()}}`);
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
      on(() => this.refresh());
    this.app.context.subscriptions.push((this.watcher = watcher));
  }

  private async receive(message: FromRuns): Promise<unknown> {
    const { app } = this;
    if (message.type === 'showing') return (this.watch(), this.offer());
    if (message.type === 'setKey') return this.setKey();
    if (message.type === 'chooseModels') return this.chooseModels(message.use);
    const subject = this.subject ?? (await app.currentSubject());
    if (!subject) return undefined;
    const root = subject.folder.uri.fsPath;
    switch (message.type) {
      case 'chooseFolder':
        return app.jobs.select(subject);
      case 'run':
      case 'estimate':
        return startRun(app, subject, message.choice, {}, message.type);
      case 'openCase':
        return this.openCase(subject, message.case_id);
      case 'draft':
        return app.drafting.draftCases(subject.folder.uri);
      case 'listPast':
        return (await this.history).list(root);
      case 'openPast':
        return (await this.history).open(subject, message.name);
      case 'compare':
        return (await this.history).compare(root, message.names);
    }
  }

  private async openCase({ folder }: Subject, id: string): Promise<void> {
    const { loadCases } = await import('../run-files.ts');
    const found = (await loadCases(folder.uri.fsPath, [])).find((each) => each.case.case_id === id);
    if (!found) throw new Error(`No file of this folder has the case "${id}" any more.`);
    await vscode.window.showTextDocument(uriOf(folder, found.file), {
      viewColumn: this.app.inspector.otherColumn,
      selection: rangeOf(found.locate(['case_id'])),
    });
  }
}
