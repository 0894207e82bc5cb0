import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../../server/src/formats/errors.ts';
import { member } from '../../../server/src/formats/json.ts';
import { CASE_FILES, PROBE_MANIFEST_FILE } from '../../../server/src/formats/names.ts';
import { clip } from '../../../server/src/formats/words.ts';
import { readTextIfPresent, workspacePath } from '../../../server/src/workspace/files.ts';
import { filesNamed } from '../../../server/src/workspace/find-files.ts';
import { readLastCatalogs } from '../../../server/src/workspace/last-catalog.ts';
import { asText } from '../host.ts';
import { rangeOf, uriOf } from '../positions.ts';
import { hasOwnFiles } from '../presence.ts';
import { outlineCases, outlineManifest, type Entry, type Outline } from './outline.ts';

export const CASE_TAG = new vscode.TestTag('case');

/** An item that gets a verdict of its own. */
export type Leaf = { item: vscode.TestItem; tree: FolderTree } & (
  | { kind: 'case' | 'probe'; entry: Entry; file: string }
  | { kind: 'catalog' | 'protocol' }
  | { kind: 'tool'; name: string }
);
type LeafOf<Kind> = Leaf & { kind: Kind };

const LEAVES = new WeakMap<vscode.TestItem, Leaf>();

export function leavesUnder(item: vscode.TestItem, excluded?: ReadonlySet<vscode.TestItem>): Leaf[] {
  if (excluded?.has(item)) return [];
  const leaf = LEAVES.get(item);
  return leaf ? [leaf] : [...item.children].flatMap(([, child]) => leavesUnder(child, excluded));
}

/** One folder's battery, manifest and case files. It only reads. */
export class FolderTree {
  private readonly items: vscode.TestItemCollection;
  private readonly root?: vscode.TestItem;
  /** What each file's items were made from. A keystroke, its lenses and its save all ask for the same text. */
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly controller: vscode.TestController,
    readonly folder: vscode.WorkspaceFolder,
    isOneOfMany: boolean,
  ) {
    this.root = isOneOfMany ? controller.createTestItem(`${folder.uri}`, folder.name, folder.uri) : undefined;
    if (this.root) this.root.sortText = String(folder.index).padStart(4, '0');
    this.items = this.root?.children ?? controller.items;
  }

  leaves<Kind extends Leaf['kind']>(...kinds: Kind[]): LeafOf<Kind>[] {
    return [...this.items]
      .flatMap(([, item]) => leavesUnder(item))
      .filter((leaf): leaf is LeafOf<Kind> => kinds.includes(leaf.kind as Kind));
  }

  /** The items of one file, without a walk through all the others. */
  leavesIn(uri: vscode.Uri): Leaf[] {
    const branch = this.items.get(`${uri}`);
    return branch ? leavesUnder(branch) : [];
  }

  get files(): vscode.Uri[] {
    return [...this.items].flatMap(([, { uri }]) => uri ?? []);
  }

  async load(): Promise<void> {
    const paths = await filesNamed(CASE_FILES, this.folder.uri.fsPath);
    const known = this.files.map(({ fsPath }) => fsPath);
    const files = new Set([...paths, ...known, uriOf(this.folder, PROBE_MANIFEST_FILE).fsPath]);
    for (const path of files) await this.readFile(vscode.Uri.file(path));
    await this.readBattery();
  }

  /** An open document counts before the file on disk. */
  async readFile(uri: vscode.Uri): Promise<void> {
    const file = workspacePath(this.folder.uri.fsPath, uri.fsPath);
    const kind = file === PROBE_MANIFEST_FILE ? 'probe' : 'case';
    let outline: Outline | undefined;
    try {
      const edited = vscode.workspace.textDocuments.find(
        (each) => each.isDirty && `${each.uri}` === `${uri}`,
      );
      const text = edited?.getText() ?? (await readTextIfPresent(uri.fsPath, file));
      if (text !== undefined && text === this.texts.get(file)) return;
      this.texts.set(file, text);
      outline =
        text === undefined ? undefined : (kind === 'probe' ? outlineManifest : outlineCases)(file, text);
    } catch (error) {
      this.texts.delete(file);
      outline = { entries: [], fault: messageOf(error) };
    }
    if (outline) this.showFile(uri, file, kind, outline);
    else this.items.delete(`${uri}`);
    this.attach();
  }

  /** The tools are those of the last catalog, so there are none before a first check. */
  async readBattery(): Promise<void> {
    const [last] = await readLastCatalogs(this.folder.uri.fsPath);
    if (!last && !hasOwnFiles(this.folder) && this.items.size === 0) return;
    const battery = this.child(this.items, `${this.folder.uri}#battery`, 'Battery');
    battery.sortText = '0';
    const parts = (['catalog', 'protocol'] as const).map((kind) => {
      const item = this.child(battery.children, kind, kind === 'catalog' ? 'Catalog' : 'Protocol');
      item.sortText = `0${kind}`;
      LEAVES.set(item, { kind, item, tree: this });
      return item;
    });
    const tools = new Map(last?.catalog.tools.map((tool, index) => [member(tool, 'name'), index]));
    for (const [name, index] of tools) {
      if (typeof name !== 'string') continue;
      const home = last?.record?.homes[`/tools/${index}`];
      const item = this.child(
        battery.children,
        `tool:${name}`,
        name,
        home ? uriOf(this.folder, home) : undefined,
      );
      item.sortText = `1${name}`;
      LEAVES.set(item, { kind: 'tool', name, item, tree: this });
      parts.push(item);
    }
    battery.children.replace(parts);
    this.attach();
  }

  private showFile(uri: vscode.Uri, file: string, kind: 'case' | 'probe', { entries, fault }: Outline): void {
    const tags = kind === 'case' ? [CASE_TAG] : [];
    const branch = this.child(this.items, `${uri}`, basename(file), uri);
    Object.assign(branch, { tags, error: fault, sortText: `${kind === 'probe' ? 1 : 2}${file}` });
    branch.description = file.includes('/') ? asText(file.slice(0, file.lastIndexOf('/'))) : undefined;
    const items = entries.map((entry) => {
      const item = this.child(branch.children, entry.id, entry.id, uri);
      const before = LEAVES.get(item);
      const leaf = { kind, entry, file, item, tree: this };
      const isSame =
        before && 'entry' in before && JSON.stringify(before.entry.value) === JSON.stringify(entry.value);
      if (!isSame) describe(leaf);
      if (before && !isSame) this.controller.invalidateTestResults(item);
      Object.assign(item, { tags, range: rangeOf(entry.location) });
      LEAVES.set(item, leaf);
      return item;
    });
    branch.children.replace(items);
  }

  /** Keeps the item that is there, as a run may hold it. */
  private child(
    parent: vscode.TestItemCollection,
    id: string,
    label: string,
    uri?: vscode.Uri,
  ): vscode.TestItem {
    // The editor parts the steps of an id with this character.
    const safeId = id.replaceAll('\0', '\\0');
    const known = parent.get(safeId);
    if (known && `${known.uri}` === `${uri}`) return known;
    const item = this.controller.createTestItem(safeId, asText(label), uri);
    parent.add(item);
    return item;
  }

  private attach(): void {
    const { root, controller } = this;
    if (!root) return;
    root.tags = [...root.children].some(([, { tags }]) => tags.length > 0) ? [CASE_TAG] : [];
    if (root.children.size === 0) controller.items.delete(root.id);
    else if (!controller.items.get(root.id)) controller.items.add(root);
  }
}

/** A screen reader reads this in place of the label, so a case keeps its request beside the note. */
export function describe(leaf: Leaf, note?: string): void {
  const request = leaf.kind === 'case' ? leaf.entry.request?.replace(/\.$/, '') : undefined;
  const text = [note, request].filter(Boolean).join(' · ');
  leaf.item.description = text ? asText(clip(text.replace(/\s+/g, ' '), 160)) : undefined;
}

export function idsOf(leaves: readonly Leaf[]): string[] {
  return leaves.flatMap((leaf) => ('entry' in leaf ? leaf.entry.id : []));
}
