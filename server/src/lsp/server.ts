import {
  CodeActionKind,
  createConnection,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
  type FileEvent,
  type InitializeParams,
  type InitializeResult,
  type ShowDocumentParams,
} from 'vscode-languageserver/node';
import {
  CASE_FILES,
  CATALOG_CHANGED,
  CATALOG_FILES,
  BASELINE_SUFFIX,
  SHARED_FOLDER,
  CONFIG_FILE,
  DECLARED_TOOLS,
  LOCAL_FOLDER,
} from '../formats/names.ts';
import { isView } from '../jobs/fix.ts';
import { isNamed } from '../workspace/find-files.ts';
import { CodeActions, FIX_ALL } from './code-actions.ts';
import { toDiagnostics } from './diagnostics.ts';
import type { OpenDocument } from './document.ts';
import { serveNavigation } from './navigation.ts';
import { Session } from './session.ts';
import { SHOW_COMMAND } from './workspace-edit.ts';

const SURVEYED = [...CATALOG_FILES, ...CASE_FILES];
const WATCHED = [
  CONFIG_FILE,
  `${LOCAL_FOLDER}/catalogs/*`,
  `${SHARED_FOLDER}/*${BASELINE_SUFFIX}`,
  ...SURVEYED,
].map((name) => `**/${name}`);

/** Serves one editor on standard input and output, until it leaves. Only reads: it never starts a server. */
export function startLanguageServer(): void {
  // A library that logs to standard output would break the stream.
  console.log = console.info = console.error;
  const connection = createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => new LanguageServer(connection, params.capabilities).initialize(params));
  connection.listen();
}

class LanguageServer {
  private readonly session = new Session();
  private readonly pulls: boolean;
  /** The analysis that was last pushed for each document. */
  private readonly pushed = new Map<string, string>();

  constructor(
    private readonly connection: Connection,
    private readonly client: ClientCapabilities,
  ) {
    this.pulls = client.textDocument?.diagnostic !== undefined;
  }

  initialize({ workspaceFolders, rootUri }: InitializeParams): InitializeResult {
    const { connection, session, client } = this;
    session.changeFolders(workspaceFolders ?? (rootUri ? [{ uri: rootUri, name: '' }] : []));
    this.syncDocuments();
    this.serveRequests();
    serveNavigation(connection, session);
    connection.onInitialized(() => this.watch());
    const interFileDependencies = !client.workspace?.diagnostics?.refreshSupport;
    return {
      serverInfo: { name: 'mcp-assay' },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        diagnosticProvider: this.pulls ? { interFileDependencies, workspaceDiagnostics: false } : undefined,
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL], resolveProvider: true },
        executeCommandProvider: { commands: [SHOW_COMMAND] },
        hoverProvider: true,
        completionProvider: { triggerCharacters: ['"'] },
        definitionProvider: true,
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  }

  private syncDocuments(): void {
    const { connection, session } = this;
    connection.onDidOpenTextDocument(({ textDocument }) => {
      session.open(textDocument);
      this.changed(session.documents.get(textDocument.uri));
    });
    connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
      const document = session.documents.get(uri);
      document?.update(version, contentChanges);
      this.changed(document);
    });
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
      const document = session.documents.get(uri);
      session.documents.delete(uri);
      if (this.pushed.delete(uri)) inBackground(connection.sendDiagnostics({ uri, diagnostics: [] }));
      this.changed(document);
    });
  }

  private serveRequests(): void {
    const { connection, session } = this;
    connection.languages.diagnostics.on(async ({ textDocument, previousResultId }) => {
      const analysis = await session.analyse(textDocument.uri);
      if (analysis && analysis.id === previousResultId) return { kind: 'unchanged', resultId: analysis.id };
      return { kind: 'full', resultId: analysis?.id, items: toDiagnostics(analysis?.findings ?? []) };
    });
    const actions = new CodeActions(session, this.client);
    connection.onCodeAction((params) => actions.offer(params));
    connection.onCodeActionResolve((action) => actions.resolve(action));
    connection.onExecuteCommand(({ arguments: [place] = [] }) =>
      connection.window.showDocument({ ...(place as ShowDocumentParams), takeFocus: true }),
    );
    connection.onRequest(DECLARED_TOOLS, async ({ uri }: { uri: string }) => {
      const analysis = await session.analyse(uri);
      return analysis?.workspace.toolsIn(analysis.lines.file) ?? [];
    });
    connection.onDidChangeWatchedFiles(({ changes }) => {
      const isSurveyed = ({ uri }: FileEvent): boolean => isNamed(uri, SURVEYED) && !isView(uri);
      if (changes.length === 0 || !changes.every(isSurveyed)) return this.reload();
      session.reloadSurveys();
      this.refresh();
    });
    connection.onNotification(CATALOG_CHANGED, () => this.reload());
  }

  private watch(): void {
    const { connection, client } = this;
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        this.session.changeFolders(added, removed);
        this.refresh();
      });
    }
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const watchers = WATCHED.map((globPattern) => ({ globPattern }));
      inBackground(connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }));
    }
  }

  private changed(document?: OpenDocument): void {
    if (!document) return;
    inBackground(this.session.reloadIfConfig(document).then((matters) => matters && this.refresh()));
    this.push(document.uri);
  }

  private reload(): void {
    this.session.reload();
    this.refresh();
  }

  private refresh(): void {
    for (const uri of this.session.documents.keys()) this.push(uri);
    if (this.pulls && this.client.workspace?.diagnostics?.refreshSupport) {
      inBackground(Promise.resolve(this.connection.languages.diagnostics.refresh()));
    }
  }

  /** Waits only for messages that have already arrived, so that keystrokes in a burst share a lint. */
  private push(uri: string): void {
    if (!this.pulls) setImmediate(() => inBackground(this.publish(uri)));
  }

  private async publish(uri: string): Promise<void> {
    const analysis = await this.session.analyse(uri);
    if (!analysis?.kind || this.pushed.get(uri) === analysis.id || !this.session.documents.has(uri)) return;
    this.pushed.set(uri, analysis.id);
    const { version, findings } = analysis;
    await this.connection.sendDiagnostics({ uri, version, diagnostics: toDiagnostics(findings) });
  }
}

/** A failure goes to the editor's log of this server, and ends nothing else. */
function inBackground(work: Promise<unknown>): void {
  work.catch((error: unknown) => console.error(error));
}
