import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, type ShowDocumentResult } from 'vscode-languageclient/node';
import { OPEN_PATCH } from '../../server/src/formats/inspector/topic.ts';
import { MCPB_MANIFEST, OWN_FILES, SOURCE_FILES } from './documents.ts';
import { openRulePage, ruleLink } from './rule-pages.ts';

const RULE_PAGE = /\/docs\/rules\/([\w-]+)\.md$/;

export async function startLanguageClient(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<LanguageClient> {
  const client = new LanguageClient(
    'mcpAssay',
    'MCP Assay',
    {
      // The editor's own Node, so that linting needs none on the PATH.
      command: process.execPath,
      args: [context.asAbsolutePath('dist/cli.js'), 'lsp', '--stdio'],
      options: { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } },
    },
    {
      documentSelector: [...OWN_FILES, ...MCPB_MANIFEST, ...SOURCE_FILES],
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        async provideDiagnostics(document, previous, token, next) {
          const report = await next(document, previous, token);
          if (!report || !('items' in report) || !editorChecksSyntax(document)) return report;
          return {
            ...report,
            items: report.items.filter(({ message }) => !message.startsWith('Not valid JSON')),
          };
        },
        window: {
          async showDocument(params, token, next) {
            const rule = RULE_PAGE.exec(params.uri)?.[1];
            if (!rule) return (await next(params, token)) as ShowDocumentResult;
            await openRulePage(context.extensionUri, rule, vscode.ViewColumn.Beside);
            return { success: true };
          },
        },
      },
      uriConverters: {
        code2Protocol: (uri) => uri.toString(),
        protocol2Code: (uri) => {
          const rule = RULE_PAGE.exec(uri)?.[1];
          return rule ? ruleLink(rule) : vscode.Uri.parse(uri);
        },
      },
    },
  );
  client.registerFeature({
    fillClientCapabilities: (capabilities) => void (capabilities.experimental = { commands: [OPEN_PATCH] }),
    initialize() {},
    getState: () => ({ kind: 'static' }),
    clear() {},
  });
  await client.start();
  return client;
}

/** The editor's own JSON support underlines syntax faults, and once is enough. */
function editorChecksSyntax(document: vscode.TextDocument | vscode.Uri): boolean {
  const isJson = 'languageId' in document && ['json', 'jsonc'].includes(document.languageId);
  return isJson && vscode.workspace.getConfiguration('json').get('validate.enable', false);
}
