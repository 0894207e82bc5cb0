import type { Json } from '../../formats/json.ts';
import { clip, listOf } from '../../formats/words.ts';
import type { SchemaNode } from '../schema-walk.ts';

/** A name or value as a message shows it: as JSON, and short. */
export function shown(value: Json | undefined): string {
  return typeof value === 'string' ? JSON.stringify(clip(value, 70)) : clip(`${JSON.stringify(value)}`, 40);
}

/** "a string or null". */
export function typesInWords(types: readonly string[]): string {
  const withArticle = (type: string): string => `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
  return types.map((type) => (type === 'null' ? type : withArticle(type))).join(' or ');
}

const MOST_CHOICES = 8;

export function choicesInWords(choices: readonly Json[]): string {
  if (choices.length === 1) return shown(choices[0]);
  const rest = choices.length > MOST_CHOICES ? [`${choices.length - MOST_CHOICES} more`] : [];
  return `one of ${listOf([...choices.slice(0, MOST_CHOICES).map(shown), ...rest])}`;
}

/** What a subschema describes: `"labels"`, `an item of "labels"`, `the input schema`. */
export function subjectOf(node: SchemaNode): string {
  const { parent, keyword, key, side } = node;
  if (!parent) return side === 'inputSchema' ? 'the input schema' : 'the output schema';
  if (keyword === 'properties') return `${side === 'inputSchema' ? '' : 'the result field '}${shown(key)}`;
  if (keyword === '$defs' || keyword === 'definitions') return `the definition ${shown(key)}`;
  const isItem = keyword === 'items' || keyword === 'prefixItems';
  return isItem ? `an item of ${subjectOf(parent)}` : subjectOf(parent);
}
