import * as vscode from 'vscode';
import type { ChosenModels } from '../../../server/src/formats/inspector/runs.ts';
import { DEFAULT_MODEL, EDITOR_PREFIX } from '../../../server/src/formats/names.ts';
import { asText } from '../host.ts';
import { idOf } from './editor-models.ts';

const CHOSEN = 'models/1';
const RECENT = 'recentModels/1';
const MOST_RECENT = 8;
const MODEL_ID = /^[a-z][\w-]*:[^\s,]+$/;

type Use = keyof ChosenModels;
type Item = vscode.QuickPickItem & { id?: string };

/** The models that the user has chosen in this workspace. They are never taken from the workspace's own files unasked. */
export class ModelChoice {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Until it has its own, each use takes the other's. */
  get chosen(): ChosenModels {
    const { run, ask } = this.stored;
    return { run: run ?? ask ?? [], ask: ask ?? run?.slice(0, 1) ?? [] };
  }

  /** Asks only if none has been chosen yet. */
  async require(use: Use, folder: vscode.WorkspaceFolder): Promise<string[] | undefined> {
    return this.chosen[use].length > 0 ? this.chosen[use] : this.choose(use, folder);
  }

  async choose(use: Use, folder: vscode.WorkspaceFolder | undefined): Promise<string[] | undefined> {
    const { workspaceState, globalState } = this.context;
    const recent = globalState.get<string[]>(RECENT, []);
    const current = this.chosen[use];
    const ids = await pick(await itemsFor([...current, ...recent], folder), current, use === 'run');
    if (!ids?.length) return undefined;
    await workspaceState.update(CHOSEN, { ...this.stored, [use]: ids });
    await globalState.update(RECENT, [...new Set([...ids, ...recent])].slice(0, MOST_RECENT));
    this.changed.fire();
    return ids;
  }

  private get stored(): Partial<ChosenModels> {
    return this.context.workspaceState.get(CHOSEN, {});
  }
}

async function itemsFor(used: string[], folder: vscode.WorkspaceFolder | undefined): Promise<Item[]> {
  const { modelsNamedIn } = await import('../run-files.ts');
  const [own, named] = await Promise.all([
    vscode.lm.selectChatModels(),
    folder ? modelsNamedIn(folder.uri.fsPath) : [],
  ]);
  const others = [...new Set([...used, ...named, DEFAULT_MODEL])].filter(
    (id) => !id.startsWith(EDITOR_PREFIX),
  );
  const kind = vscode.QuickPickItemKind.Separator;
  return [
    { kind, label: 'from the editor, with no new key' },
    ...own.map((model) => ({ id: idOf(model), label: asText(model.name), description: asText(idOf(model)) })),
    { kind, label: 'with your own key or endpoint' },
    ...others.map((id) => ({ id, label: asText(id) })),
  ];
}

/** What is typed as PROVIDER:NAME becomes an item too. */
function pick(items: Item[], current: string[], many: boolean): Promise<string[] | undefined> {
  const box = vscode.window.createQuickPick<Item>();
  Object.assign(box, {
    title: many ? 'Models to run cases on' : 'Model to ask',
    placeholder: 'Choose, or type PROVIDER:NAME (anthropic, openai, google, qwen, openai-compatible)',
    canSelectMany: many,
    matchOnDescription: true,
    ignoreFocusOut: true,
    items,
  });
  const ticked = items.filter(({ id }) => current.includes(id!));
  if (many) box.selectedItems = ticked;
  else box.activeItems = ticked;
  box.onDidChangeValue((value) => {
    const id = value.trim();
    const selected = many ? box.selectedItems : [];
    const listed = [...items, ...selected.filter((item) => !items.includes(item))];
    const isNew = MODEL_ID.test(id) && !listed.some((item) => item.id === id);
    if (!isNew && listed.length === box.items.length) return;
    box.items = isNew ? [...listed, { id, label: asText(id), description: 'as typed' }] : listed;
    if (many) box.selectedItems = selected;
  });
  return new Promise((resolve) => {
    box.onDidAccept(() => {
      // Enter alone takes the line in focus, and a model that was just typed joins the ticked ones.
      const typed = box.items.filter(({ id }) => many && id === box.value.trim());
      const picked = [...box.selectedItems, ...typed];
      resolve([...new Set((picked.length > 0 ? picked : box.activeItems).flatMap(({ id }) => id ?? []))]);
      box.hide();
    });
    box.onDidHide(() => {
      resolve(undefined);
      box.dispose();
    });
    box.show();
  });
}
