import * as vscode from 'vscode';
import type { Checks } from './checks.ts';
import { Language } from './language.ts';
import { OPEN_RULE, openRulePage } from './rule-pages.ts';
import type { ServerNode } from './server-items.ts';
import { ServersView } from './servers-view.ts';

let language: Language | undefined;
let checks: Promise<Checks> | undefined;

/** Only registers things. The language client, discovery and the job machinery load on first use. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('MCP Assay', { log: true });
  const linting = (language = new Language(context, log));
  const servers = new ServersView();
  const loadChecks = (): Promise<Checks> =>
    (checks ??= import('./checks.ts').then(
      ({ Checks }) => new Checks(context, log, () => linting.catalogChanged()),
    ));

  const commands = {
    'mcpAssay.check': async (uri?: unknown) => (await loadChecks()).checkWorkspace(uri),
    'mcpAssay.checkListed': async ({ folder, server }: ServerNode) =>
      (await loadChecks()).check({ folder, server }),
    'mcpAssay.cancel': async () => (await checks)?.cancel(),
    'mcpAssay.showInspector': async () => (await loadChecks()).showInspector(),
    'mcpAssay.refreshServers': () => servers.refresh(),
    'mcpAssay.fixAll': () => linting.fixAll(),
    'mcpAssay.restartLanguageServer': () => linting.restart(),
    'mcpAssay.showLog': () => log.show(),
    [OPEN_RULE]: (rule: string) => openRulePage(context.extensionUri, rule, vscode.ViewColumn.Beside),
  };
  context.subscriptions.push(
    log,
    servers,
    ...Object.entries(commands).map(([id, handler]) => vscode.commands.registerCommand(id, handler)),
  );
}

export async function deactivate(): Promise<void> {
  await Promise.all([checks?.then((loaded) => loaded.cancel()), language?.stop()]);
}
