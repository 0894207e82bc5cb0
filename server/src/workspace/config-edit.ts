import { join } from 'node:path';
import { isObject, toPointer, type Json, type Path } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import { applyPatches } from '../locate/apply-edits.ts';
import { jsonEdits } from '../locate/json/edits.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import { readTextIfPresent } from './files.ts';
import { rewriteText, writeText } from './write.ts';

/** Sets one value in `mcp-assay.json`, making the file if need be. Its comments and layout stay. */
export async function setInConfig(root: string, path: Path, value: Json): Promise<void> {
  const file = join(root, CONFIG_FILE);
  const text = await readTextIfPresent(file, CONFIG_FILE);
  const jsonc = new JsoncFile(CONFIG_FILE, text?.trim() ? text : '{\n  "version": 1\n}\n');
  if (!isObject(jsonc.strictValue())) throw jsonc.errorAt(jsonc.locate([]), 'The file must hold an object.');
  const operations = [{ op: 'set' as const, pointer: toPointer(path), value }];
  const edits = jsonEdits(jsonc, operations);
  await (text === undefined ? writeText : rewriteText)(
    file,
    applyPatches(jsonc.lines, [{ title: '', safety: 'safe', operations, edits }]).text,
  );
}
