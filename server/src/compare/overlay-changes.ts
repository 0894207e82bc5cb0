import { isDeepStrictEqual } from 'node:util';
import mergePatch from 'tiny-merge-patch';
import type { Catalog } from '../formats/catalog.ts';
import { InputError } from '../formats/errors.ts';
import type { Operation } from '../formats/finding.ts';
import { isObject, member, toPointer, type Json, type JsonObject, type Path } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import type { Overlay } from '../formats/overlay.ts';
import type { Change } from '../formats/try-report.ts';
import { applyPatches } from '../locate/apply-edits.ts';
import { jsonEdits } from '../locate/json/edits.ts';
import { JsoncFile } from '../locate/jsonc.ts';

/** All that a model is shown of a tool, besides its name. */
const SHOWN_FIELDS = ['description', 'inputSchema'];

/** -1 if the catalog has no such tool. */
export function indexOfTool({ tools }: Catalog, name: string): number {
  return tools.findIndex((tool) => member(tool, 'name') === name);
}

export function withOverlay(catalog: Catalog, overlay: Overlay): Catalog {
  const patched = (tool: Json): Json => {
    const patch = member(overlay.tools, String(member(tool, 'name')));
    return patch === undefined ? tool : (mergePatch(tool, patch) as Json);
  };
  return { ...catalog, tools: catalog.tools.map(patched) };
}

/** What the overlay changes of what a model is shown. */
export function changesOf(catalog: Catalog, overlay: Overlay): Change[] {
  const patched = withOverlay(catalog, overlay);
  return Object.keys(overlay.tools).flatMap((tool) => {
    const index = indexOfTool(catalog, tool);
    const between = (before: Json | undefined, after: Json | undefined, path: Path): Change[] => {
      if (isDeepStrictEqual(before, after)) return [];
      if (!isObject(before) || !isObject(after)) return [{ tool, pointer: toPointer(path), before, after }];
      return keysOf(before, after).flatMap((key) =>
        between(member(before, key), member(after, key), [...path, key]),
      );
    };
    return SHOWN_FIELDS.flatMap((field) =>
      between(member(catalog.tools[index], field), member(patched.tools[index], field), [field]),
    );
  });
}

/** The operations may come from an older catalog, in which the tool stood elsewhere. */
export function overlayOfPatch(entry: JsonObject, operations: readonly Operation[]): Overlay {
  const prefixOf = ({ pointer }: Operation): string | undefined => /^\/tools\/\d+(?=\/)/.exec(pointer)?.[0];
  const [prefix, ...others] = new Set(operations.map(prefixOf));
  if (prefix === undefined || others.length > 0)
    throw new InputError("Only a patch to one tool's description or schema can be tried.");
  const own = operations.map((each) => ({ ...each, pointer: each.pointer.slice(prefix.length) }));
  const file = new JsoncFile('tool', JSON.stringify(entry));
  const edits = jsonEdits(file, own);
  const { text } = applyPatches(file.lines, [{ title: '', safety: 'review', operations: own, edits }]);
  const patch = mergePatchBetween(entry, JSON.parse(text) as JsonObject);
  return { format: FORMATS.overlay, tools: { [String(entry.name)]: patch } };
}

function mergePatchBetween(before: JsonObject, after: JsonObject): JsonObject {
  const members = keysOf(before, after).flatMap((key) => {
    const [old, value] = [member(before, key), member(after, key)];
    if (isDeepStrictEqual(old, value)) return [];
    return [[key, isObject(old) && isObject(value) ? mergePatchBetween(old, value) : (value ?? null)]];
  });
  return Object.fromEntries(members) as JsonObject;
}

function keysOf(one: JsonObject, other: JsonObject): string[] {
  return [...new Set([...Object.keys(one), ...Object.keys(other)])];
}
