import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { OPEN_PATCH, type TopicInFile } from '../../server/src/formats/inspector/topic.ts';
import type { App } from './app.ts';
import { Language } from './language.ts';
import { whenOwnFilesAppear } from './presence.ts';
import { OPEN_RULE, openRulePage } from './rule-pages.ts';
import type { ServerNode } from './server-items.ts';
import { ServersView } from './servers-view.ts';

const WALKTHROUGHS_READ_MS = 300;

let language: Language | undefined;
let app: Promise<App> | undefined;

/** Only registers things. The language client, discovery and the job machinery load on first use. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('MCP Assay', { log: true });
  const linting = (language = new Language(context, log));
  const servers = new ServersView();
  const loadApp = (): Promise<App> =>
    (app ??= import('./app.ts').then(({ App }) => new App(context, log, linting)));

  const commands = {
    'mcpAssay.check': async (uri?: unknown) => (await loadApp()).checkWorkspace(uri),
    'mcpAssay.checkListed': async ({ folder, server }: ServerNode) =>
      (await loadApp()).assess('check', { folder, server }),
    'mcpAssay.probe': async (uri?: unknown) => (await loadApp()).actions.probe(uri),
    'mcpAssay.probeListed': async ({ folder, server }: ServerNode) =>
      (await loadApp()).assess('probe', { folder, server }),
    'mcpAssay.replayCases': async (uri?: unknown) => (await loadApp()).actions.runCases('replay', uri),
    'mcpAssay.runCasesLive': async (uri?: unknown) => (await loadApp()).actions.runCases('live', uri),
    'mcpAssay.newCaseFile': async (uri?: unknown) => (await loadApp()).actions.newCaseFile(uri),
    'mcpAssay.draftManifest': async (uri?: unknown) => (await loadApp()).actions.draftManifest(uri),
    'mcpAssay.draftCases': async (uri?: unknown) => (await loadApp()).drafting.draftCases(uri),
    'mcpAssay.review': async (uri?: unknown) => (await loadApp()).drafting.review(uri),
    'mcpAssay.saveRegressionCase': async (uri?: unknown) => (await loadApp()).drafting.saveCase(uri),
    'mcpAssay.cancel': async () => Promise.all((await app)?.jobs.running.map((job) => job.cancel()) ?? []),
    'mcpAssay.toggleWatch': () =>
      loadApp().then(({ natives }) => natives.watch.toggle(natives.status.folder)),
    'mcpAssay.showActions': async () => (await loadApp()).actions.choose(),
    'mcpAssay.showTestTrace': async (from: vscode.TestItem | { message: vscode.TestMessage }) =>
      (await loadApp()).natives.testing.showTrace('message' in from ? from.message : from),
    'mcpAssay.showTools': async () => (await loadApp()).inspector.show({ screen: 'tools' }),
    'mcpAssay.showTrace': async () => (await loadApp()).inspector.show({ screen: 'trace' }),
    'mcpAssay.getStarted': () => openWalkthrough(`${context.extension.id}#start`),
    'mcpAssay.showInspector': async () => (await loadApp()).inspector.show(),
    'mcpAssay.ask': async () => (await loadApp()).inspector.show({ screen: 'ask' }),
    'mcpAssay.showRuns': async () => (await loadApp()).inspector.show({ screen: 'runs' }),
    'mcpAssay.showTriage': async () => (await loadApp()).inspector.show({ screen: 'triage' }),
    'mcpAssay.import': async (_clicked?: unknown, chosen?: unknown) =>
      (await loadApp()).use.importTranscripts(chosen),
    'mcpAssay.showBaseline': async () => (await loadApp()).inspector.show({ screen: 'baseline' }),
    'mcpAssay.improve': async () => (await loadApp()).patches.improve(),
    [OPEN_PATCH]: async (topic: TopicInFile) => (await loadApp()).patches.openInFile(topic),
    'mcpAssay.chooseModels': async () => (await loadApp()).runs.chooseModels('run'),
    'mcpAssay.setKey': async () => (await loadApp()).runs.setKey(),
    'mcpAssay.refreshServers': () => servers.refresh(),
    'mcpAssay.fixAll': () => linting.fixAll(),
    'mcpAssay.restartLanguageServer': () => linting.restart(),
    'mcpAssay.showLog': () => log.show(),
    [OPEN_RULE]: (rule: string) => openRulePage(context.extensionUri, rule, vscode.ViewColumn.Beside),
  };
  context.subscriptions.push(
    log,
    servers,
    whenOwnFilesAppear(loadApp),
    vscode.window.registerWebviewPanelSerializer('mcpAssay.inspector', {
      async deserializeWebviewPanel(panel) {
        const { inspector, restored } = await loadApp();
        await restored;
        inspector.panel.adopt(panel);
      },
    }),
    vscode.window.registerCustomEditorProvider(
      'mcpAssay.trace',
      {
        openCustomDocument: (uri: vscode.Uri) => ({ uri, dispose() {} }),
        resolveCustomEditor: async ({ uri }, panel) => void (await loadApp()).traces.view(uri, panel),
      } satisfies vscode.CustomReadonlyEditorProvider,
      { webviewOptions: { retainContextWhenHidden: true }, supportsMultipleEditorsPerDocument: true },
    ),
    ...Object.entries(commands).map(([id, handler]) => vscode.commands.registerCommand(id, handler)),
  );
}

/** If no welcome page has been shown yet, the editor reads the walkthroughs only at the first call, and shows its own. */
async function openWalkthrough(id: string): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
  await setTimeout(WALKTHROUGHS_READ_MS);
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
}

export async function deactivate(): Promise<void> {
  await Promise.all([app?.then(({ jobs }) => jobs.cancelAll()), language?.stop()]);
}
