import { member, toPath, toPointer, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import { MAX_DEPTH } from '../../formats/limits.ts';
import type { Change, Fix } from '../rule.ts';
import type { SchemaNode } from '../schema-walk.ts';
import { perTool, type Tool } from '../tool.ts';
import { shown } from './wording.ts';

export const set = (path: Path, value: Json): Change => ({ op: 'set', path, value });
export const remove = (path: Path): Change => ({ op: 'remove', path });
export const rename = (path: Path, to: string): Change => ({ op: 'rename', path, to });

export const safe = (title: string, ...changes: Change[]): Fix => ({ title, safety: 'safe', changes });
export const review = (title: string, ...changes: Change[]): Fix => ({ title, safety: 'review', changes });

export function replaceWith(path: Path, value: Json | undefined): Fix[] {
  return value === undefined ? [] : [review(`Change it to ${shown(value)}`, set(path, value))];
}

export function renameTo(path: Path, name: string): Fix {
  return review(`Rename it to ${shown(name)}`, rename(path, name));
}

/** The path of a keyword of this node, or of something inside that keyword. */
export function at(node: SchemaNode, ...steps: Path): Path {
  return [...node.path, ...steps];
}

/** Removes those of the keywords that the node has. */
export function removeKeywords(node: SchemaNode, keywords: readonly string[]): Change[] {
  return keywords
    .filter((each) => member(node.schema, each) !== undefined)
    .map((each) => remove(at(node, each)));
}

/** Moves members of the node into its `properties`. */
export function moveIntoProperties(node: SchemaNode, names: readonly string[]): Change[] {
  const moved: JsonObject = Object.fromEntries(names.map((name) => [name, member(node.schema, name)]));
  const additions =
    node.schema.properties === undefined || names.includes('properties')
      ? [set(at(node, 'properties'), moved)]
      : names.map((name) => set(at(node, 'properties', name), moved[name] ?? {}));
  return [...removeKeywords(node, names), ...additions];
}

/** Whether a reference points at or into this place, so that moving it would break the reference. */
export function isReferredTo(tool: Tool, path: Path): boolean {
  return referredPlaces(tool).has(toPointer(path));
}

const referredPlaces = perTool((tool) => {
  const places = new Set<string>();
  for (const { side, schema } of tool.nodes) {
    if (typeof schema.$ref !== 'string' || !schema.$ref.startsWith('#/')) continue;
    const steps = [side, ...toPath(schema.$ref)].slice(0, MAX_DEPTH);
    steps.forEach((_, index) => places.add(toPointer(steps.slice(0, index + 1))));
  }
  return places;
});
