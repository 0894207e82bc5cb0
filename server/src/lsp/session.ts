import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TextDocumentItem, WorkspaceFolder } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { CONFIG_FILE, LOCAL_FOLDER } from '../formats/names.ts';
import { nearestConfig } from '../workspace/config.ts';
import { isInside } from '../workspace/files.ts';
import { Survey } from '../workspace/survey.ts';
import { OpenDocument, type Analysis } from './document.ts';
import { Workspace } from './workspace.ts';

/** The editor's folders and open documents, and which workspace each document belongs to. */
export class Session {
  readonly documents = new Map<string, OpenDocument>();
  private folders: string[] = [];
  private readonly workspaces = new Map<string, Promise<Workspace>>();
  /** They outlive a keystroke in the configuration, which replaces the workspace. */
  private readonly surveys = new Map<string, Survey>();
  private roots = new WeakMap<OpenDocument, string>();

  open(item: TextDocumentItem): void {
    this.documents.set(item.uri, new OpenDocument(item));
  }

  changeFolders(added: readonly WorkspaceFolder[], removed: readonly WorkspaceFolder[] = []): void {
    const paths = (folders: readonly WorkspaceFolder[]): string[] =>
      folders.map(({ uri }) => URI.parse(uri)).flatMap((uri) => (uri.scheme === 'file' ? uri.fsPath : []));
    const gone = paths(removed);
    this.folders = this.folders.filter((folder) => !gone.includes(folder)).concat(paths(added));
    this.reload();
  }

  /** Forgets all that was read from disk. */
  reload(): void {
    this.workspaces.clear();
    this.surveys.clear();
    this.roots = new WeakMap();
  }

  /** Forgets the catalogs and cases that were read, and lints again only what depends on them. */
  reloadSurveys(): void {
    for (const survey of this.surveys.values()) survey.forget();
    for (const document of this.documents.values()) document.forgetOtherFiles();
  }

  /** Reads the configuration again if this document is one. True if other documents' findings may change. */
  async reloadIfConfig({ path }: OpenDocument): Promise<boolean> {
    const root = path && dirname(path);
    const before = root && path === join(root, CONFIG_FILE) && this.workspaces.get(root);
    if (!before) return false;
    const after = Promise.all([before, this.load(root)]).then(([old, fresh]) =>
      old.lintsLike(fresh) ? old : fresh,
    );
    this.workspaces.set(root, after);
    return (await before) !== (await after);
  }

  async analyse(uri: string): Promise<Analysis | undefined> {
    const document = this.documents.get(uri);
    if (!document) return undefined;
    const root = this.roots.get(document) ?? this.rootOf(document);
    this.roots.set(document, root);
    const workspace = this.workspaces.get(root) ?? this.load(root);
    this.workspaces.set(root, workspace);
    return document.analyse(await workspace);
  }

  openConfig(root: string): OpenDocument | undefined {
    const path = join(root, CONFIG_FILE);
    return [...this.documents.values()].find((document) => document.path === path);
  }

  private load(root: string): Promise<Workspace> {
    if (!this.surveys.has(root)) this.surveys.set(root, new Survey(root));
    return Workspace.load(this.surveys.get(root)!, () => this.openConfig(root)?.lines.text);
  }

  /** The innermost folder that holds the file; outside them all, the nearest one that has our files. */
  private rootOf({ path, isJson }: OpenDocument): string {
    if (!path) return this.folders[0] ?? process.cwd();
    const [folder] = this.folders.filter((one) => isInside(one, path)).sort((a, b) => b.length - a.length);
    // A project within the folder has its own configuration. Source goes by the folder, which holds its checks.
    const config = folder && isJson ? nearestConfig(folder, path) : undefined;
    if (folder) return config ? dirname(config) : folder;
    for (let parent = dirname(path); parent !== dirname(parent); parent = dirname(parent)) {
      if ([CONFIG_FILE, LOCAL_FOLDER].some((name) => existsSync(join(parent, name)))) return parent;
    }
    return dirname(path);
  }
}
