import * as vscode from 'vscode';
import {
  discoverServers,
  type FileProblem,
  type ListedServer,
} from '../../server/src/workspace/discovery/index.ts';
import { rangeOf, uriOf } from './positions.ts';

export type Item = vscode.TreeItem & { children?: Item[] };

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

/** Empty when there is nothing to list, so that the view shows its welcome. */
export async function topItems(folders: readonly vscode.WorkspaceFolder[]): Promise<Item[]> {
  const branches = await Promise.all(
    folders.map(async (folder) => new Branch(`${folder.uri}`, folder.name, await itemsOf(folder), true)),
  );
  const items =
    folders.length === 1 ? branches[0]!.children : branches.filter(({ children }) => children.length);
  const label = 'Check server';
  const check = {
    label,
    iconPath: new vscode.ThemeIcon('play'),
    command: { title: label, command: 'mcpAssay.check' },
  };
  return items.length > 0 ? [check, ...items] : [];
}

export async function listedServers(folder: vscode.WorkspaceFolder): Promise<ListedServer[]> {
  return (await discoverServers(folder.uri.fsPath)).servers;
}

async function itemsOf(folder: vscode.WorkspaceFolder): Promise<vscode.TreeItem[]> {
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
