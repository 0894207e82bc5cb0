import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { FromUse } from '../../../server/src/formats/inspector/use.ts';
import { localPath } from '../../../server/src/workspace/local-folder.ts';
import type { App } from '../app.ts';
import { uriOf } from '../positions.ts';
import { requireTrust } from '../workspace.ts';

interface Source extends vscode.QuickPickItem {
  paths(): Thenable<string[] | undefined> | string[];
}

/** The client's side of the Import screen. */
export class RealUse {
  constructor(private readonly app: App) {
    app.inspector.channel<never, FromUse>('use', (message) =>
      message.type === 'import' ? this.importTranscripts() : this.openExample(message),
    );
  }

  /** `chosen` is the explorer's selection, if its menu was used. */
  async importTranscripts(chosen?: unknown): Promise<void> {
    const { app } = this;
    const subject = requireTrust() && (await app.currentSubject());
    if (!subject) return;
    const uris = Array.isArray(chosen) ? chosen.filter((each) => each instanceof vscode.Uri) : [];
    const files = uris.length > 0 ? uris.map(({ fsPath }) => fsPath) : await askForFiles(subject.folder.uri);
    const job = files && (await app.jobs.start('import', subject, { files }));
    if (job) app.inspector.show({ screen: 'use' });
    await job?.ended;
  }

  private openExample({ job: id, tool, example }: FromUse & { type: 'openExample' }): unknown {
    const { jobs, inspector } = this.app;
    const job = jobs.get(id);
    const events = job?.messages.flatMap((message) => (message.type === 'events' ? message.events : []));
    const file = events?.find((event) => event.type === 'imported')?.report.tools[tool]?.examples[example]
      ?.trace;
    if (!job || !file) return undefined;
    const uri = uriOf(job.subject.folder, file);
    return vscode.commands.executeCommand('vscode.openWith', uri, 'mcpAssay.trace', inspector.otherColumn);
  }
}

async function askForFiles(folder: vscode.Uri): Promise<string[] | undefined> {
  const browse = async (options: vscode.OpenDialogOptions): Promise<string[] | undefined> => {
    const common = { canSelectMany: true, defaultUri: folder, openLabel: 'Import' };
    return (await vscode.window.showOpenDialog({ ...common, ...options }))?.map(({ fsPath }) => fsPath);
  };
  const known = Object.entries({
    "This folder's recordings": localPath(folder.fsPath, 'recordings'),
    "Claude Code's sessions": join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'projects'),
  }).filter(([, path]) => existsSync(path));
  const sources: Source[] = [
    ...known.map(([label, path]) => ({ label, description: path, paths: () => [path] })),
    { label: 'Files…', paths: () => browse({}) },
    { label: 'A folder…', paths: () => browse({ canSelectFiles: false, canSelectFolders: true }) },
  ];
  const source = await vscode.window.showQuickPick(sources, {
    title: 'Import Transcripts',
    placeHolder: 'Claude Code, OpenAI, ATIF, OpenTelemetry or recordings. Nothing leaves this machine.',
  });
  return source?.paths();
}
