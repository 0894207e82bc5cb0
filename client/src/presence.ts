import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import {
  CASE_FILES,
  CONFIG_FILE,
  LOCAL_FOLDER,
  PROBE_MANIFEST_FILE,
} from '../../server/src/formats/names.ts';

const ROOT_FILES = [CONFIG_FILE, PROBE_MANIFEST_FILE, LOCAL_FOLDER];

export function hasOwnFiles({ uri }: vscode.WorkspaceFolder): boolean {
  return ROOT_FILES.some((name) => existsSync(join(uri.fsPath, name)));
}

/** Any JSON file activates us, and an unrelated project must get no status item or Testing view from that. */
export function whenOwnFilesAppear(appeared: () => unknown): vscode.Disposable {
  const look = async (): Promise<void> => {
    const isThere =
      vscode.workspace.workspaceFolders?.some(hasOwnFiles) ||
      (await vscode.workspace.findFiles(`**/{${CASE_FILES.join()}}`, '**/node_modules/**', 1)).length > 0;
    if (isThere) appeared();
  };
  const names = [...ROOT_FILES, ...CASE_FILES].join();
  const files = vscode.workspace.createFileSystemWatcher(`**/{${names}}`, false, true, true);
  // After activation, which should not pay for it.
  const first = setTimeout(look);
  return vscode.Disposable.from(
    files,
    files.onDidCreate(look),
    vscode.workspace.onDidChangeWorkspaceFolders(look),
    {
      dispose: () => clearTimeout(first),
    },
  );
}
