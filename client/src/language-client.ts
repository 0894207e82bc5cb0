import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn } from 'vscode-languageclient/node';
import { MCPB_MANIFEST, OWN_FILES, SOURCE_FILES } from './documents.ts';
import { ruleLink } from './rule-pages.ts';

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
      uriConverters: {
        code2Protocol: (uri) => uri.toString(),
        protocol2Code: (uri) => {
          const rule = RULE_PAGE.exec(uri)?.[1];
          return rule ? ruleLink(rule) : vscode.Uri.parse(uri);
        },
      },
    },
  );
  await client.start();
  return client;
}
