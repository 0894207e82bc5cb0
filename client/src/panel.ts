import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { FromInspector, ToInspector } from '../../server/src/formats/inspector/shell.ts';

/** The inspector's tab. It may be closed and opened again: each new page says `ready`. */
export class InspectorPanel {
  private panel?: vscode.WebviewPanel;
  ready = false;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly receive: (message: FromInspector) => void,
  ) {}

  /** Where files open so that the inspector stays in view. */
  get otherColumn(): vscode.ViewColumn {
    return this.panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
  }

  show(): void {
    if (this.panel) return this.panel.reveal(this.panel.viewColumn);
    const hasEditors = vscode.window.tabGroups.activeTabGroup.tabs.length > 0;
    const column = hasEditors ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const options = { enableFindWidget: true, retainContextWhenHidden: true };
    this.adopt(vscode.window.createWebviewPanel('mcpAssay.inspector', 'MCP Assay', column, options));
  }

  /** A new tab, or one that the editor has kept through a reload. There is only ever one. */
  adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    panel.iconPath = new vscode.ThemeIcon('beaker');
    loadPage(panel.webview, this.extension, 'inspector');
    panel.webview.onDidReceiveMessage((message: FromInspector) => {
      this.ready ||= message.type === 'ready';
      this.receive(message);
    });
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.ready = false;
    });
    this.panel = panel;
  }

  /** Dropped while no page listens, since `ready` is answered with all that has happened. */
  post(message: ToInspector): void {
    if (this.ready) void this.panel?.webview.postMessage(message);
  }
}

export function loadPage(webview: vscode.Webview, extension: vscode.Uri, view: 'inspector' | 'file'): void {
  const assets = vscode.Uri.joinPath(extension, 'dist', 'webview');
  webview.options = { enableScripts: true, localResourceRoots: [assets] };
  const nonce = randomBytes(16).toString('base64');
  const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; img-src data:; media-src data:; font-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>MCP Assay</title>
    <link rel="stylesheet" href="${asset('inspector.css')}">
  </head>
  <body data-view="${view}"><script nonce="${nonce}" src="${asset('inspector.js')}"></script></body>
</html>`;
}
