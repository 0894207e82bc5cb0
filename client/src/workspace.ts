import * as vscode from 'vscode';

/** A check runs the workspace's code, so every way to start one passes here. */
export function requireTrust(): boolean {
  if (vscode.workspace.isTrusted) return true;
  const message =
    'Checks, probes and runs start code from this folder, which needs your trust. Linting works without it.';
  void vscode.window
    .showWarningMessage(message, 'Manage Workspace Trust')
    .then((answer) => answer && manageTrust());
  return false;
}

export async function manageTrust(): Promise<void> {
  await vscode.commands.executeCommand('workbench.trust.manage');
}

export async function chooseFolder(from: unknown): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) void vscode.window.showInformationMessage("Open your MCP server's folder first.");
  if (folders.length < 2) return folders[0];
  return (
    (from instanceof vscode.Uri ? vscode.workspace.getWorkspaceFolder(from) : undefined) ??
    vscode.window.showWorkspaceFolderPick({ placeHolder: 'Which folder holds the server?' })
  );
}

/** As before a test or debug run: the server is built and started from what is on disk. */
export async function saveFilesIn(folder: vscode.WorkspaceFolder): Promise<void> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && vscode.workspace.getWorkspaceFolder(uri)?.index === folder.index,
  );
  await Promise.all(unsaved.map((document) => document.save()));
}

export function isIn(
  folder: vscode.WorkspaceFolder,
  job: { subject: { folder: vscode.WorkspaceFolder } },
): boolean {
  return `${job.subject.folder.uri}` === `${folder.uri}`;
}
