import { resolve } from 'node:path';
import { InputError } from '../formats/errors.ts';
import { documentText, member } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import { otherFormat } from '../formats/other-format.ts';
import { Overlay } from '../formats/overlay.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import { parseAs } from '../locate/shape.ts';
import { readText, readTextIfPresent, workspacePath } from './files.ts';
import { writeText } from './write.ts';

export async function readOverlay(root: string, name: string): Promise<Overlay> {
  const path = resolve(root, name);
  const file = new JsoncFile(workspacePath(root, path), await readText(path, name));
  const value = file.strictValue();
  const format = member(value, 'format');
  if (typeof format === 'string' && format !== FORMATS.overlay)
    throw file.errorAt(file.locate(['format']), `The file ${otherFormat(format, [FORMATS.overlay])}`);
  if (member(value, 'tools') === undefined || Array.isArray(member(value, 'tools')))
    throw file.errorAt(
      file.locate(['tools']),
      'This is no overlay. One looks like {"tools": {"find_issues": {"description": "…"}}}.',
    );
  parseAs(Overlay, file.lines.file, file.lines.text);
  // zod's copy would lose a parameter that is called __proto__.
  return value as Overlay;
}

/** Checked before anything is spent. */
export async function refuseOtherThanOverlay(root: string, name: string): Promise<void> {
  if ((await readTextIfPresent(resolve(root, name), name)) === undefined) return;
  await readOverlay(root, name).catch(() => {
    throw new InputError(
      `${name} exists and is no overlay, so it will not be replaced. Give the overlay another name.`,
    );
  });
}

/** Returns the file. */
export async function writeOverlay(root: string, name: string, overlay: Overlay): Promise<string> {
  const path = resolve(root, name);
  await writeText(path, documentText(overlay));
  return workspacePath(root, path);
}
