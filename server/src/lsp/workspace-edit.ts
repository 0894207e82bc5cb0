import type {
  ClientCapabilities,
  CodeAction,
  Command,
  Range,
  SnippetTextEdit,
  TextEdit,
  WorkspaceEdit,
} from 'vscode-languageserver';
import type * as formats from '../formats/finding.ts';
import { Lines } from '../locate/lines.ts';
import type { Splice } from '../locate/splice.ts';
import { rangeOf } from './positions.ts';

export const SHOW_COMMAND = 'mcpAssay.lsp.show';

export interface EditedFile {
  uri: string;
  /** Null for a file that is not open. */
  version: number | null;
  lines: Lines;
  /** The file does not exist yet. */
  create?: boolean;
}

/** `cursor` is where in the text the author goes on typing. */
export type CursorSplice = Splice & { cursor?: number };

export function toSplices(lines: Lines, edits: readonly formats.TextEdit[]): CursorSplice[] {
  return edits
    .map(({ location, new_text: text, cursor }) => ({ ...lines.span(location), text, cursor }))
    .sort((a, b) => a.start - b.start);
}

/** Says an edit in the richest form that the client takes. */
export class EditWriter {
  constructor(private readonly client: ClientCapabilities) {}

  get canCreate(): boolean {
    const { documentChanges, resourceOperations } = this.client.workspace?.workspaceEdit ?? {};
    return Boolean(documentChanges && resourceOperations?.includes('create'));
  }

  show(title: string, uri: string, selection?: Range): Command | undefined {
    if (!this.client.window?.showDocument?.support) return undefined;
    return { title, command: SHOW_COMMAND, arguments: [{ uri, selection }] };
  }

  /** With `preview`, its label, the client asks before it applies the edit. */
  plain(file: EditedFile, splices: readonly Splice[], preview?: string): WorkspaceEdit {
    const edits = splices.map((splice) => toTextEdit(file.lines, splice));
    const { documentChanges, changeAnnotationSupport } = this.client.workspace?.workspaceEdit ?? {};
    if (!documentChanges) return { changes: { [file.uri]: edits } };
    if (preview === undefined || !changeAnnotationSupport) return versioned(file, edits);
    return {
      ...versioned(
        file,
        edits.map((edit) => ({ ...edit, annotationId: 'review' })),
      ),
      changeAnnotations: { review: { label: preview, needsConfirmation: true } },
    };
  }

  /** The edit, then a command that opens the file with the cursor in its place. */
  thenShow(
    file: EditedFile,
    splices: readonly CursorSplice[],
    preview?: string,
  ): Pick<CodeAction, 'edit' | 'command'> {
    const selection = cursorAfter(file.lines, splices);
    const command = selection && this.show('Go on typing', file.uri, selection);
    return { edit: this.plain(file, splices, preview), command };
  }

  /** Undefined if there is no cursor, or a snippet cannot say these splices exactly. */
  snippet(file: EditedFile, splices: readonly CursorSplice[]): WorkspaceEdit | undefined {
    const { documentChanges, snippetEditSupport } = this.client.workspace?.workspaceEdit ?? {};
    const typed = splices.find(({ cursor }) => cursor !== undefined);
    if (!documentChanges || !snippetEditSupport || !typed) return undefined;
    // Editors indent a snippet's further lines like its first, and may do so to the edits beside it.
    const indent = file.lines.indentAt(typed.start);
    const [, ...further] = typed.text.split('\n');
    if (!further.every((line) => line.startsWith(indent))) return undefined;
    if (splices.some((splice) => splice !== typed && splice.text.includes('\n'))) return undefined;
    const escape = (text: string): string => text.replace(/[$}\\]/g, '\\$&');
    const marked = `${escape(typed.text.slice(0, typed.cursor))}\${0}${escape(typed.text.slice(typed.cursor))}`;
    const snippet = { kind: 'snippet' as const, value: marked.replaceAll(`\n${indent}`, '\n') };
    const range = rangeOf(file.lines, typed);
    return versioned(
      file,
      splices.map((splice) => (splice === typed ? { range, snippet } : toTextEdit(file.lines, splice))),
    );
  }
}

function toTextEdit(lines: Lines, splice: Splice): TextEdit {
  return { range: rangeOf(lines, splice), newText: splice.text };
}

function versioned(
  { uri, version, create }: EditedFile,
  edits: (TextEdit | SnippetTextEdit)[],
): WorkspaceEdit {
  const change = { textDocument: { uri, version }, edits };
  return { documentChanges: create ? [{ kind: 'create', uri }, change] : [change] };
}

function cursorAfter(lines: Lines, splices: readonly CursorSplice[]): Range | undefined {
  let before = '';
  let from = 0;
  for (const { start, end, text, cursor } of splices) {
    before += lines.text.slice(from, start) + text.slice(0, cursor);
    if (cursor !== undefined)
      return rangeOf(new Lines('', before), { start: before.length, end: before.length });
    from = end;
  }
  return undefined;
}
