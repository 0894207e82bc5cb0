// What the palette's commands do, where that takes more than a call.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { EXIT } from '../../server/src/formats/errors.ts';
import { PROBE_MANIFEST_FILE } from '../../server/src/formats/names.ts';
import type { App } from './app.ts';
import { asText } from './host.ts';
import { uriOf } from './positions.ts';
import type { ProfileName } from './testing/index.ts';
import { chooseFolder, requireTrust } from './workspace.ts';

const FIRST_CASE = `{
  "suite": "\${1:my-server}",
  "version": 1,
  "cases": [
    {
      "case_id": "\${2:first-case}",
      "request": "\${3:What a user would ask, in their own words}",
      "expected": { "calls": [{ "tool": "$4" }] }
    }
  ]
}
`;

export class Actions {
  constructor(private readonly app: App) {}

  /** `from` is whatever the menu passed: a file's URI says which folder is meant. */
  async probe(from?: unknown): Promise<void> {
    const folder = requireTrust() && (await chooseFolder(from));
    if (folder) await this.app.assess('probe', this.app.jobs.subjectIn(folder));
  }

  async runCases(profile: ProfileName, from?: unknown): Promise<void> {
    const { testing } = this.app.natives;
    const folder = requireTrust() && (await chooseFolder(from));
    if (!folder) return;
    const file = from instanceof vscode.Uri && from.path !== folder.uri.path ? from : undefined;
    const tree = await testing.treeAsOf(file ?? folder.uri);
    const leaves = (file ? tree?.leavesIn(file) : tree?.leaves('case')) ?? [];
    if (leaves.length > 0) return testing.start(profile, leaves);
    void vscode.window
      .showInformationMessage('There is no case to run yet.', 'New Case File')
      .then((answer) => answer && this.newCaseFile(folder.uri));
  }

  async newCaseFile(from?: unknown): Promise<void> {
    const folder = await chooseFolder(from);
    if (!folder) return;
    let file = uriOf(folder, 'server.cases.json');
    for (let number = 2; existsSync(file.fsPath); number++)
      file = uriOf(folder, `server-${number}.cases.json`);
    const creation = new vscode.WorkspaceEdit();
    creation.createFile(file);
    await vscode.workspace.applyEdit(creation);
    await (await vscode.window.showTextDocument(file)).insertSnippet(new vscode.SnippetString(FIRST_CASE));
  }

  async draftManifest(from?: unknown): Promise<void> {
    const { jobs } = this.app;
    const folder = requireTrust() && (await chooseFolder(from));
    if (!folder) return;
    const file = uriOf(folder, PROBE_MANIFEST_FILE);
    const job = existsSync(file.fsPath) ? undefined : await jobs.start('init', jobs.subjectIn(folder), {});
    await job?.ended;
    const { exit_code, error } = job?.finished ?? {};
    if (error === undefined && existsSync(file.fsPath)) await vscode.window.showTextDocument(file);
    else if (exit_code !== EXIT.cancelled)
      void vscode.window.showErrorMessage(asText(`No manifest was drafted. ${error ?? ''}`));
  }

  /** The status item's menu. */
  async choose(): Promise<void> {
    const { jobs, natives } = this.app;
    const { folder } = natives.status;
    const isWatchOn = natives.watch.isOn(folder);
    const all: [label: string, command: string, description?: string][] = [
      ['$(stop-circle) Cancel', 'cancel', 'stop what is running'],
      ['$(play) Check server', 'check', 'lint and quick probes'],
      ['$(pulse) Probe server', 'probe', 'the whole battery and the manifest'],
      ['$(run-all) Replay cases', 'replayCases', 'from cassettes, at no cost'],
      ['$(open-preview) Show inspector', 'showInspector'],
      [
        isWatchOn ? '$(eye-closed) Turn the watch off' : '$(eye) Turn the watch on',
        'toggleWatch',
        'rebuild and lint on save',
      ],
      ['$(output) Show log', 'showLog'],
    ];
    const items = all
      .slice(jobs.running.length > 0 ? 0 : 1)
      .map(([label, command, description]) => ({ label, command, description }));
    const picked = await vscode.window.showQuickPick(items, {
      title: 'MCP Assay',
      placeHolder: folder && `Choose what to do in ${folder.name}`,
    });
    if (picked) await vscode.commands.executeCommand(`mcpAssay.${picked.command}`, folder?.uri);
  }
}
