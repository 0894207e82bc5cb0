import * as vscode from 'vscode';
import { DISCOVERY_FILES } from '../../server/src/workspace/discovery/listing.ts';
import type { Item } from './server-items.ts';

/** Reads declarations only, and only once the view is shown. */
export class ServersView implements vscode.TreeDataProvider<Item>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly disposables = [
    this.changed,
    vscode.window.registerTreeDataProvider('mcpAssay.servers', this),
  ];
  private watching = false;

  refresh(): void {
    this.changed.fire();
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  async getChildren(parent?: Item): Promise<Item[]> {
    if (parent) return parent.children ?? [];
    this.watch();
    const { topItems } = await import('./server-items.ts');
    return topItems(vscode.workspace.workspaceFolders ?? []);
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private watch(): void {
    if (this.watching) return;
    this.watching = true;
    const files = vscode.workspace.createFileSystemWatcher(`**/{${DISCOVERY_FILES.join(',')}}`);
    const sources: vscode.Event<unknown>[] = [
      files.onDidCreate,
      files.onDidChange,
      files.onDidDelete,
      vscode.workspace.onDidChangeWorkspaceFolders,
    ];
    this.disposables.push(files, ...sources.map((source) => source(() => this.refresh())));
  }
}
