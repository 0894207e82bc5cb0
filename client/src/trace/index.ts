import * as vscode from 'vscode';
import type { FromTrace, ToTrace } from '../../../server/src/formats/inspector/trace.ts';
import { findTrace } from '../../../server/src/workspace/trace-file.ts';
import type { App } from '../app.ts';
import { TraceViewer } from './viewer.ts';

const EVENT_SCHEME = 'mcp-assay-event';

/** The client's side of the Trace screen, and of the viewer for trace files. */
export class Traces {
  /** The events that are open in an editor, by the URI's query. */
  private readonly texts = new Map<string, string>();
  private opened = 0;

  constructor(private readonly app: App) {
    const { context, jobs, inspector } = app;
    inspector.channel<never, FromTrace>('trace', (message) => {
      if (message.type === 'act') return this.act(message);
      if (message.type !== 'openEvent') return undefined;
      const text = jobs.get(message.job)?.textOf(message.seq);
      return text && this.showText(`event-${message.seq}`, text, inspector.otherColumn);
    });
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(EVENT_SCHEME, {
        provideTextDocumentContent: ({ query }) => this.texts.get(query),
      }),
      vscode.workspace.onDidCloseTextDocument(
        ({ uri }) => uri.scheme === EVENT_SCHEME && this.texts.delete(uri.query),
      ),
    );
  }

  view(file: vscode.Uri, panel: vscode.WebviewPanel): TraceViewer {
    return new TraceViewer(file, panel, {
      extension: this.app.context.extensionUri,
      act: (action) => this.app.drafting.actOnTrace(file, action),
      judge: (cassette) => this.judge(cassette),
      showText: (name, text) => this.showText(name, text, vscode.ViewColumn.Beside),
    });
  }

  private act(message: FromTrace & { type: 'act' }): unknown {
    const job = this.app.jobs.get(message.job);
    const file = job?.pid && findTrace(job.subject.folder.uri.fsPath, job.kind, job.pid);
    if (file) return this.app.drafting.actOnTrace(vscode.Uri.file(file), message);
    return vscode.window.showInformationMessage(
      'That trace is no longer on disk. Open a cassette of it instead.',
    );
  }

  private async judge(cassette: vscode.Uri): Promise<ToTrace> {
    const folder = vscode.workspace.getWorkspaceFolder(cassette);
    if (!folder) return { type: 'verdict', message: 'Not judged: open the folder that holds its case.' };
    const { judgeCassette } = await import('../cassette-verdict.ts');
    return { type: 'verdict', ...(await judgeCassette(folder.uri.fsPath, cassette.fsPath)) };
  }

  private showText(name: string, text: string, viewColumn: vscode.ViewColumn): Thenable<unknown> {
    const query = String(++this.opened);
    this.texts.set(query, text);
    const path = `/${name}.${/^\s*[[{]/.test(text) ? 'json' : 'log'}`;
    return vscode.window.showTextDocument(vscode.Uri.from({ scheme: EVENT_SCHEME, path, query }), {
      viewColumn,
    });
  }
}
