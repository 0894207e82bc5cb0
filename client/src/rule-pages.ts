import * as vscode from 'vscode';

export const OPEN_RULE = 'mcpAssay.openRule';

export async function openRulePage(
  extension: vscode.Uri,
  rule: string,
  column: vscode.ViewColumn,
): Promise<void> {
  if (!/^[\w-]+$/.test(rule)) return;
  const page = vscode.Uri.joinPath(extension, 'docs', 'rules', `${rule}.md`);
  await vscode.commands.executeCommand('vscode.openWith', page, 'vscode.markdown.preview.editor', column);
}

/** For a diagnostic's code. A link to the file itself would open the Markdown source. */
export function ruleLink(rule: string): vscode.Uri {
  return vscode.Uri.from({ scheme: 'command', path: OPEN_RULE, query: JSON.stringify([rule]) });
}
