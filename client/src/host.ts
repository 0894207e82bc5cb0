import * as vscode from 'vscode';
import type { Choice, Host } from '../../server/src/formats/host.ts';
import { visible } from '../../server/src/formats/words.ts';

/** Quick picks draw `$(name)` as an icon and prompts follow Markdown links, even to commands. */
export const asText = (text: string): string =>
  visible(text).replaceAll('$(', '\\$(').replaceAll('](', '] (');

const itemsOf = (choices: Choice[]): (vscode.QuickPickItem & { value: string })[] =>
  choices.map(({ value, label, detail }) => ({
    value,
    label: asText(label),
    detail: detail && asText(detail),
  }));

/**
 * `dismiss` closes a question that is still open when its job ends. `picks` holds what the user picked,
 * by question, so that checking again does not ask again.
 */
export function editorHost(
  secrets: vscode.SecretStorage,
  dismiss: vscode.CancellationToken,
  picks: Map<string, string | undefined>,
): Host {
  // Users look things up in other windows before they answer.
  const common = { title: 'MCP Assay', ignoreFocusOut: true };
  return {
    async confirm({ message, detail, action }) {
      const answer = await vscode.window.showWarningMessage(message, { modal: true, detail }, action);
      return answer === undefined ? undefined : true;
    },
    async pick({ message, choices }) {
      if (!choices.some(({ value }) => value === picks.get(message))) {
        const options = { ...common, prompt: asText(message) };
        picks.set(message, (await vscode.window.showQuickPick(itemsOf(choices), options, dismiss))?.value);
      }
      return picks.get(message);
    },
    async checklist({ message, choices }) {
      const options = { ...common, prompt: asText(message), canPickMany: true } as const;
      const ticked = await vscode.window.showQuickPick(itemsOf(choices), options, dismiss);
      return ticked?.map(({ value }) => value);
    },
    async input({ message, initial, password }) {
      return vscode.window.showInputBox(
        { ...common, prompt: asText(message), value: initial, password },
        dismiss,
      );
    },
    async openBrowser({ url }) {
      // The address comes from a server, and other schemes start programs.
      return /^https?:\/\//i.test(url) && vscode.env.openExternal(vscode.Uri.parse(url));
    },
    async readSecret({ key }) {
      return secrets.get(key);
    },
    async storeSecret({ key, value }) {
      await (value === undefined ? secrets.delete(key) : secrets.store(key, value));
    },
  };
}
