import { join } from 'node:path';
import { URI } from 'vscode-uri';
import type { Finding } from '../formats/finding.ts';
import { documentText, member } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import { withinTool } from '../lint/policy.ts';
import { jsonEdits } from '../locate/json/edits.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import { Lines } from '../locate/lines.ts';
import { readTextIfPresent } from '../workspace/files.ts';
import type { OpenDocument } from './document.ts';
import { toSplices, type CursorSplice, type EditedFile } from './workspace-edit.ts';

/** The configuration as the editor will find it when it applies an edit. */
export async function configToEdit(root: string, open?: OpenDocument): Promise<EditedFile | undefined> {
  if (open) return { uri: open.uri, version: open.version, lines: open.lines };
  const path = join(root, CONFIG_FILE);
  return readTextIfPresent(path).then(
    (text) => ({
      uri: URI.file(path).toString(),
      version: null,
      lines: new Lines(CONFIG_FILE, text ?? ''),
      create: text === undefined,
    }),
    () => undefined,
  );
}

/** Adds a suppression of this one place, with the cursor in its empty reason. None if the file is broken. */
export function suppressionSplices(lines: Lines, { rule, tool, pointer = '' }: Finding): CursorSplice[] {
  const at = (tool === undefined ? pointer : withinTool(pointer)) || undefined;
  const value = { rule, tool, at, reason: '' };
  if (lines.text.trim() === '') {
    const text = documentText({ suppressions: [value] });
    return [{ start: 0, end: lines.text.length, text, cursor: text.lastIndexOf('"') }];
  }
  const file = new JsoncFile(CONFIG_FILE, lines.text);
  const listed = member(file.value, 'suppressions') ?? [];
  if (!Array.isArray(listed)) return [];
  // Asking again leads back to the entry that still waits for its reason.
  const waiting = listed.findIndex((entry) => JSON.stringify(entry) === JSON.stringify(value));
  const operations = waiting < 0 ? [{ op: 'set' as const, pointer: '/suppressions/-', value }] : [];
  const cursor = `/suppressions/${waiting < 0 ? listed.length : waiting}/reason`;
  return toSplices(lines, jsonEdits(file, operations, cursor));
}
