import * as vscode from 'vscode';
import type { DeclaredTool } from '../../../server/src/formats/source-record.ts';
import type { App } from '../app.ts';
import { rangeOf } from '../positions.ts';
import type { EditorRunRequest } from '../runs/start.ts';
import { changeOf, type Change, type Changes } from '../watch/changes.ts';
import { settled } from '../watch/settle.ts';
import type { Turns } from '../watch/turns.ts';
import { isIn, requireTrust } from '../workspace.ts';
import { traceBehind } from './report.ts';
import { Runner } from './runner.ts';
import { CASE_TAG, FolderTree, leavesUnder, type Leaf } from './tree.ts';

/** A profile that asks a model has no continuous run, so that no save spends money. */
const PROFILES = {
  replay: { label: 'Run probes, replay cases', request: { mode: 'replay' }, isFree: true },
  execute: {
    label: "Replay against today's server",
    request: { mode: 'replay', execute: true },
    isFree: true,
  },
  live: { label: 'Run live with a model', request: { mode: 'live' }, isFree: false },
  schema: { label: 'Ask a model, call no server', request: { mode: 'schema' }, isFree: false },
} satisfies Record<string, { label: string; request: EditorRunRequest; isFree: boolean }>;
export type ProfileName = keyof typeof PROFILES;

/** Probes and cases in the Test Explorer and the gutter. */
export class Testing {
  private readonly controller = vscode.tests.createTestController('mcpAssay', 'MCP Assay');
  private readonly profiles = new Map<ProfileName, vscode.TestRunProfile>();
  private readonly runner: Runner;
  private readonly changed = new vscode.EventEmitter<void>();
  /** The tests or their results have changed. */
  readonly onDidChange = this.changed.event;
  private trees: FolderTree[] = [];
  /** Settles once all that is known to have changed is read. */
  private reading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly app: App,
    private readonly changes: Changes,
    turns: Turns,
  ) {
    const { controller } = this;
    this.runner = new Runner(
      app,
      turns,
      controller,
      (folder) => this.treeOf(folder.uri),
      () => this.changed.fire(),
    );
    for (const name of Object.keys(PROFILES) as ProfileName[]) this.addProfile(name);
    controller.refreshHandler = () => this.refresh();
    const readSoon = settled<string>((files) =>
      files.forEach((file) => this.readFile(vscode.Uri.parse(file))),
    );
    const deletions = vscode.workspace.createFileSystemWatcher('**/*', true, true, false);
    app.context.subscriptions.push(
      controller,
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.plant()),
      vscode.workspace.onDidChangeTextDocument(
        ({ document: { uri } }) => this.holdsTests(uri) && readSoon(`${uri}`),
      ),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.readFile(uri)),
      changes.onDidWrite(({ uri, role }) => role !== 'server' && readSoon(`${uri}`)),
      changes.onDidSave(({ uri }) => this.readFile(uri)),
      // A folder that is moved or deleted tells nothing of the files in it.
      vscode.workspace.onDidRenameFiles(() => this.refresh()),
      deletions,
      deletions.onDidDelete((gone) => {
        for (const file of this.treeOf(gone)?.files ?? [])
          if (file.path.startsWith(`${gone.path}/`)) readSoon(`${file}`);
      }),
      changes.onDidOutdate((job) => {
        const tree = this.trees.find(({ folder }) => isIn(folder, job));
        const leaves = tree?.leaves('case', 'probe', 'catalog', 'protocol', 'tool') ?? [];
        if (leaves.length > 0) controller.invalidateTestResults(leaves.map(({ item }) => item));
      }),
      app.jobs.onEvents(({ job, events }) => {
        if (events.some(({ type }) => type === 'catalog'))
          void this.read(async () => this.treeOf(job.subject.folder.uri)?.readBattery()).then(() =>
            this.changed.fire(),
          );
      }),
    );
    this.plant();
  }

  /** The folder that holds a file. */
  treeOf(uri: vscode.Uri): FolderTree | undefined {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    return this.trees.find((tree) => `${tree.folder.uri}` === `${folder?.uri}`);
  }

  /** With what is being typed in a file taken in. */
  async treeAsOf(uri: vscode.Uri): Promise<FolderTree | undefined> {
    await this.readFile(uri);
    return this.treeOf(uri);
  }

  /** As the Test Explorer's own button does it. */
  async start(name: ProfileName, leaves: readonly Leaf[]): Promise<void> {
    const items = leaves.map(({ item }) => item);
    await this.run(
      name,
      new vscode.TestRunRequest(items, undefined, this.profiles.get(name), false, false),
      leaves,
    );
  }

  /** A tool gets its place in the gutter once the language server has read its file. */
  placeTools(uri: vscode.Uri, tools: readonly DeclaredTool[]): void {
    const places = new Map(tools.map(({ name, location }) => [name, location]));
    for (const { item, name } of this.treeOf(uri)?.leaves('tool') ?? []) {
      const location = places.get(name);
      if (`${item.uri}` === `${uri}`) item.range = location && rangeOf(location);
    }
  }

  showTrace(from: vscode.TestItem | vscode.TestMessage): void {
    const trace = traceBehind(from);
    const job = trace?.job === undefined ? undefined : this.app.jobs.get(trace.job);
    if (!job)
      return void vscode.window.showInformationMessage(
        'Run this test to see its trace. Earlier ones are in .mcp-assay/traces.',
      );
    this.app.jobs.select(job.subject);
    this.app.inspector.show(trace);
  }

  private addProfile(name: ProfileName): void {
    const isDefault = name === 'replay';
    const handler = async (
      request: vscode.TestRunRequest,
      token: vscode.CancellationToken,
    ): Promise<void> => {
      if (request.continuous) return this.runOnSave(name, request, token);
      await this.reading;
      await this.run(name, request, this.leavesOf(request));
    };
    const { label, isFree } = PROFILES[name];
    const { Run } = vscode.TestRunProfileKind;
    this.profiles.set(
      name,
      this.controller.createRunProfile(
        label,
        Run,
        handler,
        isDefault,
        isDefault ? undefined : CASE_TAG,
        isFree,
      ),
    );
  }

  private leavesOf({ include, exclude, profile }: vscode.TestRunRequest): Leaf[] {
    const excluded = new Set(exclude);
    const items = include ?? [...this.controller.items].map(([, item]) => item);
    const leaves = new Set(items.flatMap((item) => leavesUnder(item, excluded)));
    return [...leaves].filter(({ kind }) => !profile?.tag || kind === 'case');
  }

  private async run(
    name: ProfileName,
    request: vscode.TestRunRequest,
    leaves: readonly Leaf[],
  ): Promise<void> {
    if (!requireTrust()) return;
    const run = this.controller.createTestRun(request);
    const background = request.continuous === true;
    await this.runner.run({ leaves, request: PROFILES[name].request, run, token: run.token, background });
  }

  private runOnSave(
    name: ProfileName,
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ): void {
    if (!requireTrust()) return;
    let saves: Change[] = [];
    let running: Promise<unknown> = Promise.resolve();
    // Saves during a run make one more run between them.
    const runOnce = async (): Promise<void> => {
      await this.reading;
      const due = saves;
      saves = [];
      const leaves = this.leavesOf(request).filter((leaf) => due.some((save) => touches(save, leaf)));
      if (leaves.length === 0 || token.isCancellationRequested) return;
      const items = leaves.map(({ item }) => item);
      await this.run(name, new vscode.TestRunRequest(items, undefined, request.profile, true, true), leaves);
    };
    const runSoon = settled<Change>((more) => {
      saves.push(...more);
      running = running.then(runOnce).catch((error: Error) => this.app.log.error(error));
    });
    const saving = this.changes.onDidSave(runSoon);
    token.onCancellationRequested(() => saving.dispose());
  }

  private plant(): void {
    const folders = vscode.workspace.workspaceFolders ?? [];
    void this.read(async () => {
      this.controller.items.replace([]);
      this.trees = folders.map((folder) => new FolderTree(this.controller, folder, folders.length > 1));
    });
    void this.refresh();
  }

  private async refresh(): Promise<void> {
    await this.read(() => Promise.all(this.trees.map((tree) => tree.load())));
    this.changed.fire();
  }

  private holdsTests(uri: vscode.Uri): boolean {
    const role = changeOf(uri)?.role;
    return role === 'cases' || role === 'manifest';
  }

  private readFile(uri: vscode.Uri): Promise<unknown> {
    return this.holdsTests(uri) ? this.read(async () => this.treeOf(uri)?.readFile(uri)) : this.reading;
  }

  private read(work: () => Promise<unknown>): Promise<unknown> {
    return (this.reading = this.reading.then(work).catch((error: Error) => this.app.log.error(error)));
  }
}

function touches({ folder, uri, role }: Change, { tree, item }: Leaf): boolean {
  return role === 'server' ? `${tree.folder.uri}` === `${folder.uri}` : `${item.uri}` === `${uri}`;
}
