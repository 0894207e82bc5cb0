import * as vscode from 'vscode';
import type { Catalog } from '../../server/src/formats/catalog.ts';
import { messageOf } from '../../server/src/formats/errors.ts';
import type { Destination, FromInspector, ShownCatalog } from '../../server/src/formats/inspector/shell.ts';
import { toolTokens } from '../../server/src/lint/tokens.ts';
import type { App } from './app.ts';
import type { Job } from './jobs/job.ts';
import { InspectorPanel } from './panel.ts';
import { openRulePage } from './rule-pages.ts';
import { runAgain } from './triage/again.ts';
import { manageTrust } from './workspace.ts';

/** Keeps the panel in step with the job store, and routes each screen's messages. */
export class Inspector {
  readonly panel: InspectorPanel;
  private readonly handlers = new Map<string, (message: never) => unknown>();
  private readonly catalogs = new WeakMap<Job, ShownCatalog>();
  private readonly synced = new vscode.EventEmitter<void>();
  /** The page is new, or has a new subject: screens send what they hold outside jobs again. */
  readonly onDidSync = this.synced.event;
  private pending?: Destination;

  constructor(private readonly app: App) {
    const { context, jobs } = app;
    const panel = (this.panel = new InspectorPanel(context.extensionUri, (message) => {
      this.receive(message).catch((error: unknown) => this.complain(error));
    }));
    context.subscriptions.push(
      vscode.workspace.onDidGrantWorkspaceTrust(() => panel.post({ type: 'trust', trusted: true })),
      jobs.onDidSelect(() => this.sync()),
      jobs.onDidChange(() => this.listJobs()),
      jobs.onMessage((message) => panel.post(message)),
    );
  }

  /** Where files open so that the inspector stays in view. */
  get otherColumn(): vscode.ViewColumn {
    return this.panel.otherColumn;
  }

  /** The current subject's latest. */
  get catalog(): ShownCatalog | undefined {
    return this.app.jobs.shown.map((job) => this.catalogs.get(job)).findLast(Boolean);
  }

  show(to?: Destination): void {
    this.panel.show();
    this.pending = to;
    this.navigate();
  }

  /** A screen's line to its page: takes its handler, and yields the function that sends to it. */
  channel<To, From>(
    screen: Destination['screen'],
    handle: (message: From) => unknown,
  ): (message: To) => void {
    this.handlers.set(screen, handle);
    return (message) => this.panel.post({ type: 'screen', screen, message });
  }

  showCatalog(job: Job, catalog: Catalog): void {
    const shown = { catalog, tokens: catalog.tools.map(toolTokens) };
    this.catalogs.set(job, shown);
    if (this.app.jobs.shown.includes(job)) this.panel.post({ type: 'catalog', ...shown });
  }

  private navigate(): void {
    if (!this.panel.ready || !this.pending) return;
    this.panel.post({ type: 'navigate', to: this.pending });
    this.pending = undefined;
  }

  private listJobs(): void {
    this.panel.post({ type: 'jobs', jobs: this.app.jobs.shown.map(({ id, kind }) => ({ id, kind })) });
  }

  private sync(): void {
    const { panel, catalog } = this;
    const { subject, shown } = this.app.jobs;
    panel.post({ type: 'syncing', syncing: true });
    panel.post({ type: 'trust', trusted: vscode.workspace.isTrusted });
    panel.post({ type: 'subject', name: (subject?.server ?? subject?.folder)?.name });
    this.listJobs();
    for (const { id, messages, process } of shown) {
      for (const message of messages) panel.post(message);
      if (process) panel.post({ type: 'clock', job: id, at_ms: process.elapsedMs });
    }
    if (catalog) panel.post({ type: 'catalog', ...catalog });
    this.synced.fire();
    this.navigate();
    panel.post({ type: 'syncing', syncing: false });
  }

  private async receive(message: FromInspector): Promise<unknown> {
    const { app, otherColumn } = this;
    switch (message.type) {
      case 'ready':
        return this.sync();
      case 'screen':
        return this.handlers.get(message.screen)?.(message.message as never);
      case 'check':
      case 'probe': {
        const subject = await app.currentSubject();
        return subject && app.assess(message.type, subject, message.type === 'check' && message.vouch);
      }
      case 'rerun':
        return runAgain(app);
      case 'cancel':
        return app.jobs.get(message.job)?.cancel();
      case 'manageTrust':
        return manageTrust();
      case 'openRule':
        return openRulePage(app.context.extensionUri, message.rule, otherColumn);
      case 'reveal': {
        const job = app.jobs.get(message.job);
        const location = job?.findings[message.finding]?.location;
        return location && job.places.reveal(location, otherColumn);
      }
      case 'apply': {
        const { address } = message;
        const job = app.jobs.get(address.job);
        const patch = job?.findings[address.finding]?.patches?.[address.patch];
        if (!patch) return;
        const outcome = await job.places.apply(patch, otherColumn);
        return job.tell({ type: 'patched', job: job.id, address, outcome });
      }
    }
  }

  private complain(error: unknown): void {
    const detail = messageOf(error);
    this.app.log.error(detail);
    void vscode.window.showErrorMessage('MCP Assay could not do that.', { modal: true, detail });
  }
}
