import * as vscode from 'vscode';
import { messageOf } from '../../server/src/formats/errors.ts';
import type { JobEvent } from '../../server/src/formats/events.ts';
import type { FromInspector } from '../../server/src/formats/inspector.ts';
import { CheckRecord, type Subject } from './check-record.ts';
import { editorHost } from './host.ts';
import { JobProcess } from './job-process.ts';
import { InspectorPanel } from './panel.ts';
import { showProblems } from './problems.ts';
import { openRulePage } from './rule-pages.ts';
import { chooseFolder, manageTrust, requireTrust, saveFilesIn } from './workspace.ts';

const FRAME_SCHEME = 'mcp-assay-frame';

/** Runs one check at a time and shows it in the inspector and in Problems. */
export class Checks {
  private readonly panel: InspectorPanel;
  private readonly problems = vscode.languages.createDiagnosticCollection('mcp-assay-probes');
  private record?: CheckRecord;
  private job?: JobProcess;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly onCatalog: () => void,
  ) {
    this.panel = new InspectorPanel(context.extensionUri, (message) => {
      this.receive(message).catch((error: unknown) => {
        log.error(messageOf(error));
        void vscode.window.showErrorMessage('MCP Assay could not do that.', {
          modal: true,
          detail: messageOf(error),
        });
      });
    });
    context.subscriptions.push(
      this.problems,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.panel.post({ type: 'trust', trusted: true })),
      vscode.workspace.registerTextDocumentContentProvider(FRAME_SCHEME, {
        provideTextDocumentContent: ({ fragment }) => this.record?.traffic.texts.get(Number(fragment)),
      }),
    );
  }

  showInspector(): void {
    this.panel.show();
  }

  /** `from` is whatever the menu passed: a file's URI says which folder is meant. */
  async checkWorkspace(from?: unknown): Promise<void> {
    const folder = requireTrust() && (await chooseFolder(from));
    if (folder) await this.check({ folder });
  }

  /** Settles when the check has ended. A check that is still running gives way to this one. */
  async check(subject: Subject, vouch?: boolean): Promise<void> {
    if (!requireTrust()) return;
    await saveFilesIn(subject.folder);
    while (this.job) await this.cancel();

    const record = (this.record = new CheckRecord(subject, (message) => this.panel.post(message)));
    this.problems.clear();
    this.panel.show();
    const questions = new vscode.CancellationTokenSource();
    const job = new JobProcess(
      this.context.asAbsolutePath('dist/worker.js'),
      { root: subject.folder.uri.fsPath, server: { server: subject.server?.id }, vouch },
      editorHost(this.context.secrets, questions.token, (subject.picks ??= new Map())),
      { events: (events) => this.take(record, events), trouble: (text) => this.log.error(text) },
    );
    this.setJob(job);
    await job.ended;
    this.setJob(undefined);
    questions.cancel();
  }

  async cancel(): Promise<void> {
    if (!this.job) return;
    this.record?.tell({ type: 'stopping' });
    this.job.cancel();
    await this.job.ended;
  }

  private setJob(job: JobProcess | undefined): void {
    this.job = job;
    void vscode.commands.executeCommand('setContext', 'mcpAssay.running', job !== undefined);
  }

  private take(record: CheckRecord, events: JobEvent[]): void {
    record.add(events);
    for (const event of events) {
      if (event.type === 'step' || event.type === 'note') this.log.info(event.text);
      if (event.type === 'catalog') this.onCatalog();
      if (event.type === 'findings') showProblems(this.problems, record.subject.folder, record.findings);
      if (event.type === 'finished')
        this.log.info(`Ended with code ${event.exit_code}. ${event.error ?? ''}`);
    }
  }

  private async receive(message: FromInspector): Promise<unknown> {
    const { record, panel } = this;
    switch (message.type) {
      case 'ready':
        panel.post({ type: 'trust', trusted: vscode.workspace.isTrusted });
        for (const earlier of record?.messages ?? []) panel.post(earlier);
        return this.job && panel.post({ type: 'clock', at_ms: this.job.elapsedMs });
      case 'check':
        return record ? this.check(record.subject, message.vouch) : this.checkWorkspace();
      case 'cancel':
        return this.cancel();
      case 'manageTrust':
        return manageTrust();
      case 'openRule':
        return openRulePage(this.context.extensionUri, message.rule, panel.otherColumn);
      case 'reveal': {
        const location = record?.findings[message.finding]?.location;
        return location && record.places.reveal(location, panel.otherColumn);
      }
      case 'apply': {
        const { address } = message;
        const patch = record?.findings[address.finding]?.patches?.[address.patch];
        if (!patch) return;
        const outcome = await record.places.apply(patch, panel.otherColumn);
        return record === this.record && record.tell({ type: 'patched', address, outcome });
      }
      case 'openEvent': {
        const [path, fragment] = [`/frame-${message.seq}.json`, String(message.seq)];
        const frame = vscode.Uri.from({ scheme: FRAME_SCHEME, path, query: record?.id, fragment });
        return vscode.window.showTextDocument(frame, { viewColumn: panel.otherColumn });
      }
    }
  }
}
