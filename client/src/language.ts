import { existsSync, readdirSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { CATALOG_CHANGED, DECLARED_TOOLS } from '../../server/src/formats/names.ts';
import type { DeclaredTool } from '../../server/src/formats/source-record.ts';
import { localPath } from '../../server/src/workspace/local-folder.ts';
import { MCPB_MANIFEST, OWN_FILES, SOURCE_FILES } from './documents.ts';

/** Starts the language server at the first document that it has something to say about. */
export class Language {
  private client?: Promise<LanguageClient | undefined>;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    context.subscriptions.push(
      vscode.workspace.onDidOpenTextDocument((document) => this.startFor([document])),
      // A check in the terminal leaves a catalog too.
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.startFor([editor.document])),
    );
    this.startFor(vscode.workspace.textDocuments);
  }

  async catalogChanged(): Promise<void> {
    if (this.client) await (await this.client)?.sendNotification(CATALOG_CHANGED);
    else this.startFor(vscode.workspace.textDocuments);
  }

  async toolsIn(document: vscode.TextDocument): Promise<DeclaredTool[]> {
    this.startFor([document]);
    return (await this.client)?.sendRequest<DeclaredTool[]>(DECLARED_TOOLS, { uri: `${document.uri}` }) ?? [];
  }

  async fixAll(): Promise<void> {
    await this.client;
    await vscode.commands.executeCommand('editor.action.sourceAction', {
      kind: 'source.fixAll.mcp-assay',
      apply: 'first',
    });
  }

  async restart(): Promise<void> {
    await this.stop();
    this.startFor(vscode.workspace.textDocuments);
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await (await client)?.dispose();
  }

  private startFor(documents: readonly vscode.TextDocument[]): void {
    if (this.client || !documents.some(isLinted)) return;
    // Not in this turn: activation would wait for the client to load, and other extensions for us.
    this.client = nextTurn()
      .then(() => import('./language-client.ts'))
      .then(({ startLanguageClient }) => startLanguageClient(this.context, this.log))
      .catch((error: Error) => void this.log.error(error));
  }
}

function isLinted(document: vscode.TextDocument): boolean {
  const matches = (selector: vscode.DocumentSelector): boolean =>
    vscode.languages.match(selector, document) > 0;
  if (matches(OWN_FILES)) return true;
  // Browser extensions and web apps have a manifest.json too, but no server in it.
  if (matches(MCPB_MANIFEST)) return document.getText().includes('"server"');
  return matches(SOURCE_FILES) && hasCatalog(vscode.workspace.getWorkspaceFolder(document.uri));
}

function hasCatalog(folder: vscode.WorkspaceFolder | undefined): boolean {
  const catalogs = folder && localPath(folder.uri.fsPath, 'catalogs');
  return catalogs !== undefined && existsSync(catalogs) && readdirSync(catalogs).length > 0;
}
