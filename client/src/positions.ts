import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../../server/src/formats/finding.ts';

export function uriOf(folder: vscode.WorkspaceFolder, file: string): vscode.Uri {
  return vscode.Uri.file(resolve(folder.uri.fsPath, file));
}

export function rangeOf({ line, column, end_line, end_column }: Location): vscode.Range {
  return new vscode.Range(line - 1, column - 1, end_line - 1, end_column - 1);
}
