import * as vscode from 'vscode';
import type { Finding, Location, Patch } from '../../server/src/formats/finding.ts';
import type { PatchOutcome } from '../../server/src/formats/inspector/shell.ts';
import { readText } from '../../server/src/workspace/files.ts';
import { follow, type Followed } from './follow.ts';
import { rangeOf, uriOf } from './positions.ts';

/** Opens and patches the places of one check's findings, wherever later edits have moved them. */
export class Places {
  private readonly checkedTexts = new Map<string, Promise<string>>();

  constructor(private readonly folder: vscode.WorkspaceFolder) {}

  remember({ location, patches = [] }: Pick<Finding, 'location' | 'patches'>): void {
    const edited = patches.flatMap(({ edits = [] }) => edits.map((edit) => edit.location));
    for (const { file, read_only } of location ? [location, ...edited] : edited) {
      if (read_only || this.checkedTexts.has(file)) continue;
      const text = readText(uriOf(this.folder, file).fsPath).catch(() => '');
      this.checkedTexts.set(file, text);
    }
  }

  /** The text of a finding's file when the finding came. A read-only file has none. */
  checkedText({ file }: Location): Promise<string> | undefined {
    return this.checkedTexts.get(file);
  }

  async reveal(checked: Location, viewColumn: vscode.ViewColumn): Promise<void> {
    const { document, location, intact } = await this.find(checked);
    const selection = intact
      ? rangeOf(location)
      : new vscode.Range(location.line - 1, 0, location.line - 1, 0);
    await vscode.window.showTextDocument(document, { viewColumn, selection });
  }

  /** Whole or not at all. The file is left unsaved, with the cursor where the author goes on. */
  async apply({ edits = [] }: Patch, viewColumn: vscode.ViewColumn): Promise<PatchOutcome> {
    const placed = await Promise.all(
      edits.map(async (edit) => ({ edit, ...(await this.find(edit.location)) })),
    );
    const holds = placed.every(
      ({ edit, document, location, intact }) =>
        intact && !location.read_only && document.getText(rangeOf(location)) === edit.old_text,
    );
    const focus = placed.find(({ edit }) => edit.cursor !== undefined) ?? placed[0];
    if (!holds || !focus) return 'stale';

    const change = new vscode.WorkspaceEdit();
    const start = rangeOf(focus.location).start;
    let cursor = focus.document.offsetAt(start) + (focus.edit.cursor ?? 0);
    for (const { edit, document, location } of placed) {
      const range = rangeOf(location);
      change.replace(document.uri, range, edit.new_text);
      const precedes = document === focus.document && range.start.isBefore(start);
      if (precedes) cursor += edit.new_text.length - edit.old_text.length;
    }
    if (!(await vscode.workspace.applyEdit(change))) return 'stale';
    const position = focus.document.positionAt(cursor);
    const selection = new vscode.Range(position, position);
    await vscode.window.showTextDocument(focus.document, { viewColumn, selection });
    return 'applied';
  }

  private async find(checked: Location): Promise<Followed & { document: vscode.TextDocument }> {
    const document = await vscode.workspace.openTextDocument(uriOf(this.folder, checked.file));
    if (checked.read_only) return { document, location: checked, intact: true };
    const checkedText = (await this.checkedTexts.get(checked.file)) ?? '';
    return { document, ...follow(checked, checkedText, document.getText()) };
  }
}
