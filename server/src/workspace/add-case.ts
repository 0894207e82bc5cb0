import { basename, resolve } from 'node:path';
import type { Case } from '../formats/case.ts';
import { faultsError, InputError } from '../formats/errors.ts';
import type { Location, Operation } from '../formats/finding.ts';
import { documentText, isObject, type Json } from '../formats/json.ts';
import { CASE_FILES } from '../formats/names.ts';
import { checkRecord } from '../lint/records/check.ts';
import { applyPatches } from '../locate/apply-edits.ts';
import { jsonEdits } from '../locate/json/edits.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import { Lines } from '../locate/lines.ts';
import { loadCases } from './cases.ts';
import { readTextIfPresent, workspacePath } from './files.ts';
import { filesNamed } from './find-files.ts';
import { rewriteText, writeText } from './write.ts';

export const SUITE_NAME = /\.cases\.jsonl?$/;

/**
 * Adds a case at the end of a suite, which is made if need be, and raises the suite's version. Comments,
 * layout and the other cases stay as they are. Yields the place of the new case's id.
 */
export async function addCase(root: string, name: string, added: Case): Promise<Location> {
  const path = resolve(root, name);
  const file = workspacePath(root, path);
  if (!SUITE_NAME.test(file))
    throw new InputError(`${file} is no suite: its name must end in .cases.json or .cases.jsonl.`);
  const errors = checkRecord('case', added as Json, {}).filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw faultsError(errors);

  const text = await readTextIfPresent(path, file);
  const own = text?.trim() ? await loadCases(root, [path]) : [];
  const others = (await filesNamed(CASE_FILES, root)).filter((other) => other !== path);
  const twin = [...own, ...(others.length > 0 ? await loadCases(root, others) : [])].find(
    (each) => each.case.case_id === added.case_id,
  );
  if (twin) throw new InputError(`${twin.file} already has a case "${added.case_id}". Choose another id.`);

  await (text === undefined ? writeText : rewriteText)(path, withCase(file, text ?? '', added));
  return (await loadCases(root, [path])).at(-1)!.locate(['case_id']);
}

/** `text` is sound, or blank. */
export function withCase(file: string, text: string, added: Case): string {
  if (file.endsWith('.jsonl')) {
    const { lineBreak } = new Lines(file, text);
    return `${text}${/(?:^|\n)$/.test(text) ? '' : lineBreak}${JSON.stringify(added)}${lineBreak}`;
  }
  if (text.trim() === '') {
    const suite = { suite: basename(file).replace(SUITE_NAME, ''), version: 1, cases: [added] };
    return documentText(suite);
  }
  const jsonc = new JsoncFile(file, text);
  const suite = jsonc.strictValue();
  const value = added as Json;
  if (Array.isArray(suite)) return edited(jsonc, { op: 'set', pointer: '/-', value });
  if (!isObject(suite) || !Array.isArray(suite.cases))
    throw jsonc.errorAt(jsonc.locate([]), 'The file holds no list of "cases" to add to.');
  const longer = new JsoncFile(file, edited(jsonc, { op: 'set', pointer: '/cases/-', value }));
  return edited(longer, { op: 'set', pointer: '/version', value: nextVersion(suite.version) });
}

function edited(jsonc: JsoncFile, operation: Operation): string {
  const edits = jsonEdits(jsonc, [operation]);
  return applyPatches(jsonc.lines, [{ title: '', safety: 'safe', operations: [operation], edits }]).text;
}

/** A text counts up in its last number. One with no number, or a date, gains one. */
export function nextVersion(version: Json | undefined): string | number {
  if (typeof version === 'number') return Math.floor(version) + 1;
  if (typeof version !== 'string') return 1;
  const [, head, digits] = /^(.*?)(\d+)$/s.exec(version) ?? [];
  if (digits === undefined || /\d{4}-\d\d-\d\d$/.test(version)) return `${version}.1`;
  return head + String(BigInt(digits) + 1n).padStart(digits.length, '0');
}
