import * as vscode from 'vscode';
import type { FromTrace } from '../../../server/src/formats/inspector/trace.ts';
import type { App } from '../app.ts';

const FRAME_SCHEME = 'mcp-assay-frame';

export function registerTrace({ context, jobs, inspector }: App): void {
  inspector.channel<never, FromTrace>('trace', ({ job, seq }) => {
    const frame = vscode.Uri.from({
      scheme: FRAME_SCHEME,
      path: `/frame-${seq}.json`,
      query: job,
      fragment: `${seq}`,
    });
    return vscode.window.showTextDocument(frame, { viewColumn: inspector.otherColumn });
  });
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(FRAME_SCHEME, {
      provideTextDocumentContent: ({ query, fragment }) =>
        jobs.get(query)?.traffic.texts.get(Number(fragment)),
    }),
  );
}
