import * as vscode from 'vscode';
import type { Host } from '../../../server/src/formats/host.ts';
import { KEY_VARIABLES } from '../../../server/src/formats/names.ts';

/** A local endpoint mostly needs none. */
const REQUIRED: readonly string[] = Object.values(KEY_VARIABLES).filter(
  (variable) => variable !== KEY_VARIABLES['openai-compatible'],
);

function askForKey(
  variable: string,
  aside: string,
  dismiss?: vscode.CancellationToken,
): Thenable<string | undefined> {
  const prompt = `Paste your ${variable}. It is kept in the editor's secret storage. ${aside}`;
  return vscode.window.showInputBox(
    { title: 'MCP Assay', prompt, password: true, ignoreFocusOut: true },
    dismiss,
  );
}

/** A job reads a provider's key from here only when the environment and .env have none, so then the user is asked. */
export function secretReader(
  secrets: vscode.SecretStorage,
  dismiss: vscode.CancellationToken,
): Host['readSecret'] {
  return async ({ key }) => {
    const stored = await secrets.get(key);
    if (stored !== undefined || !REQUIRED.includes(key)) return stored;
    const typed = (await askForKey(key, '', dismiss))?.trim();
    if (typed) await secrets.store(key, typed);
    return typed;
  };
}

/** Sets, replaces or forgets one provider's key. */
export async function setKey(secrets: vscode.SecretStorage): Promise<void> {
  const items = await Promise.all(
    Object.entries(KEY_VARIABLES).map(async ([label, variable]) => ({
      label,
      variable,
      description: (await secrets.get(variable)) === undefined ? 'no key stored' : 'key stored',
    })),
  );
  const picked = await vscode.window.showQuickPick(items, {
    title: 'MCP Assay',
    placeHolder: "Which provider's key? One in the environment or in .env is used first",
  });
  const typed = picked && (await askForKey(picked.variable, 'Leave it empty to forget the stored one.'));
  if (!picked || typed === undefined) return;
  await (typed.trim() ? secrets.store(picked.variable, typed.trim()) : secrets.delete(picked.variable));
}
