import { statSync } from 'node:fs';
import * as vscode from 'vscode';
import { workspacePath } from '../../../server/src/workspace/files.ts';
import { CODE_FILE } from '../../../server/src/workspace/watched-files.ts';
import type { App } from '../app.ts';
import type { Job } from '../jobs/job.ts';
import { isIn } from '../workspace.ts';
import { roleOf, type Role } from './role.ts';

export interface Change {
  folder: vscode.WorkspaceFolder;
  uri: vscode.Uri;
  role: Role;
}

/** Which files have changed, and so which jobs still speak of the server as it is. */
export class Changes {
  private readonly saved = new vscode.EventEmitter<Change>();
  private readonly written = new vscode.EventEmitter<Change>();
  private readonly outdated = new vscode.EventEmitter<Job>();
  /** In this editor. Only a save may start work: a build writes files too, and would start itself again. */
  readonly onDidSave = this.saved.event;
  /** Made, changed or deleted on disk, by whatever program. */
  readonly onDidWrite = this.written.event;
  readonly onDidOutdate = this.outdated.event;
  /** When each job that still holds ended. One from before a reload is never among them. */
  private readonly current = new WeakMap<Job, number>();

  constructor(private readonly app: App) {
    const files = vscode.workspace.createFileSystemWatcher('**/*');
    app.context.subscriptions.push(
      files,
      ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((event) =>
        event((uri) => this.write(uri)),
      ),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        const change = changeOf(uri);
        if (change?.role === 'server') this.outdate(change.folder, Infinity);
        if (change) this.saved.fire(change);
      }),
      app.jobs.onDidChange((job) => {
        if (job.process) this.current.set(job, Infinity);
        else if (this.current.has(job)) this.current.set(job, Date.now());
      }),
    );
  }

  isCurrent(job: Job): boolean {
    return this.current.has(job);
  }

  private write(uri: vscode.Uri): void {
    const change = changeOf(uri);
    if (!change) return;
    this.written.fire(change);
    // Servers keep their data in JSON files, and a job's own build writes before the job ends.
    if (change.role === 'server' && CODE_FILE.test(uri.path))
      this.outdate(change.folder, statSync(uri.fsPath, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  }

  private outdate(folder: vscode.WorkspaceFolder, changedAt: number): void {
    for (const job of this.app.jobs.all) {
      const endedAt = this.current.get(job);
      if (endedAt === undefined || endedAt > changedAt || !isIn(folder, job)) continue;
      this.current.delete(job);
      this.outdated.fire(job);
    }
  }
}

export function changeOf(uri: vscode.Uri): Change | undefined {
  const folder = uri.scheme === 'file' ? vscode.workspace.getWorkspaceFolder(uri) : undefined;
  const role = folder && roleOf(workspacePath(folder.uri.fsPath, uri.fsPath));
  return role && { folder, uri, role };
}
