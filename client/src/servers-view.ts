import * as vscode from 'vscode';
import type { FileProblem, ListedServer } from '../../server/src/workspace/discovery/listing.ts';
import { DISCOVERY_FILES } from '../../server/src/workspace/discovery/listing.ts';
import { rangeOf, uriOf } from './positions.ts';

class Branch extends vscode.TreeItem {
  constructor(
    id: string,
    label: string,
    readonly children: vscode.TreeItem[],
    open: boolean,
  ) {
    super(label, vscode.TreeItemCollapsibleState[open ? 'Expanded' : 'Collapsed']);
    this.id = id;
  }
}

export class ServerNode extends vscode.TreeItem {
  constructor(
    readonly folder: vscode.WorkspaceFolder,
    readonly server: ListedServer,
    proposed: boolean,
  ) {
    super(server.name);
    const { location, summary, problem, sandboxed } = server;
    this.contextValue = 'server';
    this.description = problem ?? summary;
    this.iconPath = problem ? warningIcon() : new vscode.ThemeIcon(proposed ? 'lightbulb' : 'mcp');
    this.tooltip = [
      summary,
      proposed ? `Proposed from ${location.file}` : `Declared in ${location.file}`,
      sandboxed && 'Declared as sandboxed: a check asks before it starts the server outside the sandbox.',
      problem,
    ]
      .filter(Boolean)
      .join('\n');
    this.command = openCommand(uriOf(folder, location.file), rangeOf(location));
  }
}

/** Reads declarations only, and only once the view is shown. */
export class ServersView implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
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

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  async getChildren(parent?: vscode.TreeItem): Promise<vscode.TreeItem[]> {
    if (parent) return parent instanceof Branch ? parent.children : [];
    this.watch();
    const folders = vscode.workspace.workspaceFolders ?? [];
    const branches = await Promise.all(
      folders.map(async (folder) => new Branch(`${folder.uri}`, folder.name, await itemsOf(folder), true)),
    );
    return folders.length === 1 ? branches[0]!.children : branches.filter(({ children }) => children.length);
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

async function itemsOf(folder: vscode.WorkspaceFolder): Promise<vscode.TreeItem[]> {
  const { discoverServers } = await import('../../server/src/workspace/discovery/index.ts');
  const { servers, proposals, problems } = await discoverServers(folder.uri.fsPath);
  const declared = servers.map((server) => new ServerNode(folder, server, false));
  const own = [
    ...declared.filter(({ server }) => server.own),
    ...proposals.map((server) => new ServerNode(folder, server, true)),
  ];
  const outside = declared.filter(({ server }) => !server.own);
  const apart = new Branch(`${folder.uri}#outside`, 'Outside servers', outside, own.length === 0);
  apart.tooltip = 'Declared here, but their code is not in this folder.';
  return [
    ...own,
    ...problems.map((problem) => problemItem(folder, problem)),
    ...(outside.length ? [apart] : []),
  ];
}

function problemItem(folder: vscode.WorkspaceFolder, { file, message }: FileProblem): vscode.TreeItem {
  const item = new vscode.TreeItem(message);
  item.iconPath = warningIcon();
  item.command = openCommand(uriOf(folder, file));
  return item;
}

function warningIcon(): vscode.ThemeIcon {
  return new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'));
}

function openCommand(file: vscode.Uri, selection?: vscode.Range): vscode.Command {
  return { title: 'Go to declaration', command: 'vscode.open', arguments: [file, { selection }] };
}
