import * as vscode from 'vscode';
import { ASSESSMENTS } from '../../../server/src/formats/inspector/shell.ts';
import type { App } from '../app.ts';
import type { Subject } from '../jobs/job.ts';
import { isIn } from '../workspace.ts';
import type { Changes } from './changes.ts';
import { settled } from './settle.ts';
import type { Turns } from './turns.ts';

/** Rebuilds and lints on save. It calls no tool, and starts only a server that the user has started before. */
export class Watch {
  /** By folder: what was last checked by hand in this window. */
  private readonly checked = new Map<string, Subject>();

  constructor(
    private readonly app: App,
    private readonly changes: Changes,
    private readonly turns: Turns,
  ) {
    const lintSoon = settled<string>((folders) => folders.forEach((folder) => this.lint(folder)));
    app.context.subscriptions.push(
      app.jobs.onEvents(({ job, events }) => {
        // A build that fails is what a watch is for, but a dismissed question has chosen no server.
        const hasServer = events.some(({ type }) => type === 'step');
        if (job.process && hasServer && ASSESSMENTS.includes(job.kind))
          this.checked.set(`${job.subject.folder.uri}`, job.subject);
      }),
      changes.onDidSave(({ folder, role }) => role === 'server' && lintSoon(`${folder.uri}`)),
    );
  }

  isOn(folder?: vscode.WorkspaceFolder): boolean {
    return vscode.workspace.getConfiguration('mcpAssay', folder).get('watch', false);
  }

  isWatching(folder: vscode.WorkspaceFolder): boolean {
    return this.isOn(folder) && this.checked.has(`${folder.uri}`);
  }

  /** Changes the setting where it is set now, and else the user's own, so that no file appears in the project. */
  async toggle(folder: vscode.WorkspaceFolder | undefined): Promise<void> {
    const settings = vscode.workspace.getConfiguration('mcpAssay', folder);
    const { workspaceValue, workspaceFolderValue } = settings.inspect('watch') ?? {};
    const { Global, Workspace, WorkspaceFolder } = vscode.ConfigurationTarget;
    const wider = workspaceValue === undefined ? Global : Workspace;
    await settings.update(
      'watch',
      !this.isOn(folder),
      workspaceFolderValue === undefined ? wider : WorkspaceFolder,
    );
    if (!this.isOn(folder)) return;
    if (folder && this.isWatching(folder)) this.lint(`${folder.uri}`);
    else void vscode.window.showInformationMessage('The watch is on. It starts after your next check.');
  }

  private lint(key: string): void {
    const { jobs } = this.app;
    const folder = this.checked.get(key)?.folder;
    if (!folder) return;
    void this.turns.take(folder, async () => {
      // A check saves files itself, and its result must not give way to a mere lint.
      const last = jobs.all.find((job) => ASSESSMENTS.includes(job.kind) && isIn(folder, job));
      const isOpen = vscode.workspace.getWorkspaceFolder(folder.uri) !== undefined;
      if (!isOpen || !this.isWatching(folder) || (last && this.changes.isCurrent(last))) return;
      await jobs.start('lint', this.checked.get(key)!, {}, { background: true });
    });
  }
}
