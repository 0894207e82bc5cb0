import { resolve } from 'node:path';
import type { Connection, TextDocumentPositionParams } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Analysis } from './document.ts';
import { offsetOf, rangeOf, toRange } from './positions.ts';
import type { Session } from './session.ts';

/** Hover, completion and go-to-definition, each answered by the document's kind if it can. */
export function serveNavigation(connection: Connection, session: Session): void {
  const atPosition =
    <T>(answer: (analysis: Analysis, offset: number) => T | Promise<T>) =>
    async ({ textDocument, position }: TextDocumentPositionParams): Promise<T | undefined> => {
      const analysis = await session.analyse(textDocument.uri);
      return analysis && answer(analysis, offsetOf(analysis.lines, position));
    };

  connection.onHover(
    atPosition(({ linted, lines }, offset) => {
      const hover = linted.hover?.(offset);
      return (
        hover && { range: rangeOf(lines, hover.span), contents: { kind: 'markdown', value: hover.markdown } }
      );
    }),
  );
  connection.onCompletion(
    atPosition(({ linted, lines }, offset) =>
      linted.completions?.(offset).map(({ label, detail, span, newText }) => ({
        label,
        detail,
        filterText: newText,
        textEdit: { range: rangeOf(lines, span), newText },
      })),
    ),
  );
  connection.onDefinition(
    atPosition(async ({ linted, workspace }, offset) => {
      const target = await linted.definition?.(offset);
      return (
        target && { uri: URI.file(resolve(workspace.root, target.file)).toString(), range: toRange(target) }
      );
    }),
  );
}
