import * as vscode from 'vscode';
import { ASSESSMENTS } from '../../../server/src/formats/inspector/shell.ts';
import { clip } from '../../../server/src/formats/words.ts';
import type { App } from '../app.ts';
import { asText } from '../host.ts';
import type { Job } from '../jobs/job.ts';
import type { Changes } from '../watch/changes.ts';
import type { Watch } from '../watch/index.ts';
import { isIn } from '../workspace.ts';
import { advance, summaryOf, type Progress } from './summary.ts';

/** What is running, or else the last results of the folder that the user is in. */
export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    'mcpAssay.status',
    vscode.StatusBarAlignment.Left,
  );
  private readonly progress = new WeakMap<Job, Progress>();
  folder = onlyFolder();

  constructor(
    private readonly app: App,
    private readonly changes: Changes,
    private readonly watch: Watch,
  ) {
    const { item } = this;
    const { jobs, context } = app;
    item.name = 'MCP Assay';
    item.command = 'mcpAssay.showActions';
    const showFolder = (folder: vscode.WorkspaceFolder | undefined): void => {
      this.folder = folder ?? this.folder;
      this.draw();
    };
    const showEditor = (editor?: vscode.TextEditor): void =>
      showFolder(editor && vscode.workspace.getWorkspaceFolder(editor.document.uri));
    context.subscriptions.push(
      item,
      jobs.onEvents(({ job, events }) => {
        this.progress.set(job, events.reduce(advance, this.progress.get(job) ?? { outcomes: [] }));
        this.draw();
      }),
      jobs.onDidChange((job) => showFolder(job.process && job.subject.folder)),
      jobs.onDidSelect(({ folder }) => showFolder(folder)),
      changes.onDidOutdate(() => this.draw()),
      vscode.window.onDidChangeActiveTextEditor(showEditor),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.draw()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('mcpAssay') && this.draw(),
      ),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.folder = onlyFolder();
        showEditor(vscode.window.activeTextEditor);
      }),
    );
    showEditor(vscode.window.activeTextEditor);
    item.show();
  }

  private draw(): void {
    const { item, folder, changes } = this;
    const { all, running } = this.app.jobs;
    const busy = running.at(-1);
    const judging = all.filter(
      (job) => folder && isIn(folder, job) && [...ASSESSMENTS, 'run'].includes(job.kind),
    );
    const shown = busy
      ? [busy]
      : judging.toSorted((a, b) => Number(a.kind === 'run') - Number(b.kind === 'run'));
    const summaries = shown.map((job) => ({
      ...summaryOf(job, this.progress.get(job) ?? { outcomes: [] }),
      isStale: !job.process && !changes.isCurrent(job),
    }));
    const isWatching = folder !== undefined && this.watch.isWatching(folder);
    const isOneOfMany = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    const where = isOneOfMany && shown[0] ? `: ${asText(clip(shown[0].subject.folder.name, 24))}` : '';
    const marks = summaries.map(({ short, isStale }) => `${isStale ? '$(history) ' : ''}${short}`);
    const head = `$(${busy ? 'sync~spin' : 'beaker'}) Assay${where}`;
    item.text = [head, ...marks, ...(isWatching ? ['$(eye)'] : [])].join(' · ');
    const lines = summaries.map(
      ({ long, isStale }) => `${long}${isStale ? ' Files may have changed since.' : ''}`,
    );
    if (lines.length === 0)
      lines.push(vscode.workspace.isTrusted ? 'No check yet.' : 'Only linting works in Restricted Mode.');
    if (isWatching) lines.push('A save rebuilds and lints the server.');
    item.tooltip = ['MCP Assay', ...lines].join('\n');
    item.accessibilityInformation = { label: `MCP Assay. ${lines.join(' ')}`, role: 'button' };
    const isBroken = summaries.some(({ isBroken, isStale }) => isBroken && !isStale);
    item.backgroundColor = isBroken ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  }
}

function onlyFolder(): vscode.WorkspaceFolder | undefined {
  const folders = vscode.workspace.workspaceFolders;
  return folders?.length === 1 ? folders[0] : undefined;
}
