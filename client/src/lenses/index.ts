import * as vscode from 'vscode';
import type { Location } from '../../../server/src/formats/finding.ts';
import { member, valueAt, type Json } from '../../../server/src/formats/json.ts';
import type { DeclaredTool } from '../../../server/src/formats/source-record.ts';
import { count } from '../../../server/src/formats/words.ts';
import type { App } from '../app.ts';
import { CASE_DOCUMENTS, PROBE_MANIFEST, SOURCE_FILES } from '../documents.ts';
import { rangeOf } from '../positions.ts';
import type { Testing } from '../testing/index.ts';
import { TRACES } from '../testing/report.ts';
import type { FolderTree, Leaf } from '../testing/tree.ts';

const ACT = 'mcpAssay.lens';

/** Run actions above cases and probes, and Call above the tools in source. */
export class Lenses implements vscode.CodeLensProvider {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;

  constructor(
    private readonly app: App,
    private readonly testing: Testing,
  ) {
    app.context.subscriptions.push(
      vscode.languages.registerCodeLensProvider(
        [...CASE_DOCUMENTS, ...PROBE_MANIFEST, ...SOURCE_FILES],
        this,
      ),
      vscode.commands.registerCommand(ACT, ({ act }: { act(): unknown }) => act()),
      testing.onDidChange(() => this.changed.fire()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('mcpAssay.codeLens') && this.changed.fire(),
      ),
    );
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const { uri } = document;
    const tree = await this.testing.treeAsOf(uri);
    if (!tree) return [];
    const settings = vscode.workspace.getConfiguration('mcpAssay.codeLens', uri);
    if (vscode.languages.match(SOURCE_FILES, document) === 0)
      return settings.get('cases') ? tree.leavesIn(uri).flatMap((leaf) => this.overTest(leaf)) : [];
    const tools = await this.app.language.toolsIn(document);
    this.testing.placeTools(uri, tools);
    if (!settings.get('tools') || tools.length === 0) return [];
    const cases = tree.leaves('case').map((leaf) => ({ leaf, tools: toolsExpectedBy(leaf.entry.value) }));
    return tools.flatMap((tool) =>
      this.overTool(
        tool,
        tree,
        cases.flatMap((each) => (each.tools.has(tool.name) ? each.leaf : [])),
      ),
    );
  }

  private overTest(leaf: Leaf): vscode.CodeLens[] {
    if (!('entry' in leaf)) return [];
    const { testing, app } = this;
    const { location } = leaf.entry;
    const run = (): unknown => testing.start('replay', [leaf]);
    const lenses =
      leaf.kind === 'probe'
        ? [lens(location, 'Run', 'Run this probe on the server', run)]
        : [
            lens(location, 'Replay', 'Judge its cassettes again, at no cost', run),
            lens(location, 'Run live', 'Run it on the server, and record it', () =>
              testing.start('live', [leaf]),
            ),
          ];
    if (app.jobs.get(TRACES.get(leaf.item)?.job ?? ''))
      lenses.push(
        lens(location, 'Trace', 'Show what happened the last time', () => testing.showTrace(leaf.item)),
      );
    return lenses;
  }

  private overTool(
    { name, location, tokens, serverName }: DeclaredTool,
    tree: FolderTree,
    cases: Leaf[],
  ): vscode.CodeLens[] {
    const open = (): unknown => showTool(this.app, tree.folder, name, serverName);
    const replay = (): unknown => this.testing.start('replay', cases);
    return [
      lens(location, 'Call', 'Open its form in the inspector', open),
      ...(cases.length > 0
        ? [lens(location, `Replay ${count(cases.length, 'case')}`, 'The cases that expect it', replay)]
        : []),
      lens(
        location,
        `~${count(tokens, 'token')}`,
        'What it adds to every request, as of the last check',
        open,
      ),
    ];
  }
}

/** The form must call the server that declares the tool, whichever the inspector showed before. */
async function showTool(
  { jobs, inspector }: App,
  folder: vscode.WorkspaceFolder,
  tool: string,
  serverName?: string,
): Promise<void> {
  const used = jobs.subjectIn(folder);
  const { listedServers } = await import('../server-items.ts');
  const servers = await listedServers(folder);
  const server = servers.length > 1 ? servers.find(({ name }) => name === serverName) : undefined;
  jobs.select(server && server.id !== used.server?.id ? { folder, server } : used);
  inspector.show({ screen: 'tools', tool });
}

function lens(location: Location, title: string, tooltip: string, act: () => unknown): vscode.CodeLens {
  return new vscode.CodeLens(rangeOf(location), { title, tooltip, command: ACT, arguments: [{ act }] });
}

/** The case may be half typed, so its shape is not taken on trust. A route counts for its dispatching tool too. */
function toolsExpectedBy(written: Json): Set<string> {
  const inStep = (step: Json | undefined): string[] => {
    if (Array.isArray(step)) return step.flatMap(inStep);
    if (step === undefined) return [];
    const tool = member(step, 'tool');
    if (typeof tool === 'string') return [tool, tool.replace(/\.[^.]*$/, '')];
    return [...inStep(member(step, 'any_of')), ...inStep(member(step, 'unordered'))];
  };
  return new Set([
    ...inStep(valueAt(written, ['expected', 'calls'])),
    ...inStep(member(written, 'fixed_calls')),
  ]);
}
