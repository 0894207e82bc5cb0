import * as vscode from 'vscode';
import type { Finding, Location } from '../../server/src/formats/finding.ts';
import { ASSESSMENTS } from '../../server/src/formats/inspector/shell.ts';
import { patchCommands } from '../../server/src/formats/inspector/quick-fixes.ts';
import { originOf } from '../../server/src/formats/origin.ts';
import { readTextIfPresent } from '../../server/src/workspace/files.ts';
import type { App } from './app.ts';
import { SOURCE_FILES } from './documents.ts';
import { follower } from './follow.ts';
import type { Job } from './jobs/job.ts';
import { rangeOf, uriOf } from './positions.ts';
import { ruleLink } from './rule-pages.ts';
import type { Changes } from './watch/changes.ts';
import { settled } from './watch/settle.ts';

const SEVERITY = { error: 'Error', warning: 'Warning', info: 'Information' } as const;

interface Entry {
  job: Job;
  finding: Finding;
  location: Location;
}

/** The findings of each folder's last check and last run, for as long as they may still hold. */
export class Problems {
  private readonly collection = vscode.languages.createDiagnosticCollection('mcp-assay-jobs');
  /** By the file's URI. */
  private entries = new Map<string, Entry[]>();
  /** Jobs from before a reload are left out, as nobody saw what has changed since. */
  private readonly seenLive = new WeakSet<Job>();
  /** By the file's URI: what only a run has found, where it is now. The language server has the rest. */
  private readonly blamed = new Map<string, { job: Job; finding: Finding; range: vscode.Range }[]>();
  private drawing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly app: App,
    private readonly changes: Changes,
  ) {
    const { context, jobs } = app;
    const drawSoon = settled<string>((files) => this.draw(files));
    const touch = (uri: vscode.Uri): unknown => this.entries.has(`${uri}`) && drawSoon(`${uri}`);
    context.subscriptions.push(
      this.collection,
      vscode.languages.registerCodeActionsProvider(
        SOURCE_FILES,
        { provideCodeActions: ({ uri }, range) => this.quickFixes(`${uri}`, range) },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
      jobs.onDidChange((job) => {
        if (!job.process) return;
        this.seenLive.add(job);
        this.gather();
      }),
      jobs.onEvents(({ events }) => events.some(({ type }) => type === 'findings') && this.gather()),
      changes.onDidOutdate(() => this.gather()),
      changes.onDidWrite(({ uri }) => touch(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.gather()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => touch(document.uri)),
      vscode.window.tabGroups.onDidChangeTabs(({ opened, closed }) =>
        this.draw([...opened, ...closed].flatMap(fileOf).filter((file) => this.entries.has(file))),
      ),
    );
  }

  private quickFixes(uri: string, asked: vscode.Range): vscode.CodeAction[] {
    const here = this.blamed.get(uri)?.filter(({ range }) => range.intersection(asked)) ?? [];
    const { jobs, inspector } = this.app;
    const tools = here.every(({ job }) => jobs.shown.includes(job))
      ? inspector.catalog?.catalog.tools
      : undefined;
    const commands = patchCommands(
      here.map(({ finding }) => ({ ...finding, patches: [] })),
      tools,
      { uri, isCatalog: false },
    );
    return commands.map((command) => {
      const title = command.title.replace(/…$/, ', for the failed cases…');
      return Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), { command });
    });
  }

  private gather(): void {
    const before = this.entries;
    this.entries = new Map();
    for (const job of this.app.jobs.all) {
      const { folder } = job.subject;
      const isShown =
        this.seenLive.has(job) && [...ASSESSMENTS, 'run', 'import', 'review'].includes(job.kind);
      if (!isShown || !vscode.workspace.getWorkspaceFolder(folder.uri)) continue;
      for (const finding of job.findings) {
        const { location } = finding;
        if (!location) continue;
        const file = `${uriOf(folder, location.file)}`;
        if (!this.entries.has(file)) this.entries.set(file, []);
        this.entries.get(file)!.push({ job, finding, location });
      }
    }
    this.draw([...new Set([...before.keys(), ...this.entries.keys()])]);
  }

  private draw(files: string[]): void {
    this.drawing = this.drawing
      .then(() => Promise.all(files.map((file) => this.drawFile(file))))
      .catch((error: Error) => this.app.log.error(error));
  }

  private async drawFile(file: string): Promise<void> {
    const uri = vscode.Uri.parse(file);
    this.blamed.set(file, []);
    if (!this.entries.has(file)) return this.collection.delete(uri);
    const open = vscode.workspace.textDocuments.find((document) => `${document.uri}` === file);
    const text = open?.isDirty ? open.getText() : await readTextIfPresent(uri.fsPath);
    if (text === undefined) return this.collection.delete(uri);
    // The language server lints what has a tab, as it is typed.
    const hasTab = vscode.window.tabGroups.all.some(({ tabs }) => tabs.flatMap(fileOf).includes(file));
    const followers = new Map<string, ReturnType<typeof follower>>();
    const shown = new Map<string, vscode.Diagnostic>();
    for (const { job, finding, location } of this.entries.get(file) ?? []) {
      const checked: string = (await job.places.checkedText(location)) ?? text;
      const isCurrent = this.changes.isCurrent(job);
      if (originOf(finding) === 'lint' && (hasTab || checked !== text || !isCurrent)) continue;
      if (!followers.has(checked)) followers.set(checked, follower(checked, text));
      const now = followers.get(checked)!(location);
      if (now.intact && originOf(finding) === 'triage')
        this.blamed.get(file)!.push({ job, finding, range: rangeOf(now.location) });
      // A check and a run may both have found that the server does not start.
      if (now.intact)
        shown.set(
          JSON.stringify([finding.message, now.location]),
          diagnosticOf(finding, now.location, isCurrent),
        );
    }
    this.collection.set(uri, [...shown.values()]);
  }
}

function fileOf({ input }: vscode.Tab): string[] {
  if (input instanceof vscode.TabInputTextDiff) return [`${input.modified}`];
  return input instanceof vscode.TabInputText ? [`${input.uri}`] : [];
}

function diagnosticOf(
  { rule, severity, message, remedy }: Finding,
  location: Location,
  isCurrent: boolean,
): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    rangeOf(location),
    [isCurrent ? message : `Before the last change: ${message}`, remedy].filter(Boolean).join('\n'),
    // A hint is out of the Problems list and its counts, and shows only at its place.
    vscode.DiagnosticSeverity[isCurrent ? SEVERITY[severity] : 'Hint'],
  );
  diagnostic.source = 'mcp-assay';
  diagnostic.code = { value: rule, target: ruleLink(rule) };
  return diagnostic;
}
