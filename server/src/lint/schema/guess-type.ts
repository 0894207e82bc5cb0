import { isObject, type Json, type JsonObject } from '../../formats/json.ts';
import type { SchemaNode } from '../schema-walk.ts';
import { wordsOf } from '../text/words.ts';
import { APPLIES_TO } from './keywords.ts';
import { typeOfValue } from './types.ts';

/** The one type of all these values, if they have one. */
export function commonType(values: readonly Json[]): string | undefined {
  const types = new Set(values.filter((value) => value !== null).map(typeOfValue));
  if (types.has('number')) types.delete('integer');
  return types.size === 1 ? [...types][0] : undefined;
}

/** The values that a schema shows. */
function sampleValues({ default: fallback, examples, enum: choices }: JsonObject): Json[] {
  return [fallback === undefined ? [] : [fallback], examples, choices].filter(Array.isArray).flat();
}

const SAID: readonly [RegExp, string][] = [
  [/^(?:an? |the )?(?:list|array) of\b|\bmust be an? (?:list|array)\b/i, 'array'],
  [/\b(?:must be|as) an? string\b/i, 'string'],
  [/^(?:whether|if true|true (?:if|to)|set to true)\b|\bmust be a boolean\b/i, 'boolean'],
  [/\b(?:number of|how many|integer)\b/i, 'integer'],
  [/\bmust be a number\b/i, 'number'],
];
const NAMED: readonly [RegExp, string][] = [
  [/^(?:is|has|include|enable|allow|force|dry) /, 'boolean'],
  [/^(?:max|min|num) |\b(?:count|limit|offset|page|size)$/, 'integer'],
  [/\b(?:name|title|text|query|path|url|email|message)$/, 'string'],
];

/** The type that an untyped schema's values, keywords, description or name point to. */
export function guessType({ schema, propertyName = '' }: SchemaNode): string | undefined {
  const description = typeof schema.description === 'string' ? schema.description : '';
  const name = wordsOf(propertyName).join(' ');
  return (
    commonType(sampleValues(schema)) ??
    Object.keys(schema)
      .map((keyword) => APPLIES_TO.get(keyword))
      .find(Boolean) ??
    SAID.find(([cue]) => cue.test(description))?.[1] ??
    NAMED.find(([cue]) => cue.test(name))?.[1]
  );
}

/** The types that the items of an array most likely have, likeliest first. */
export function likelyItemTypes(schema: JsonObject): string[] {
  const description = typeof schema.description === 'string' ? schema.description : '';
  const sampled = commonType(sampleValues(schema).filter(Array.isArray).flat());
  const said = /\b(string|number|integer|boolean)s\b/i.exec(description)?.[1]?.toLowerCase();
  const type = sampled ?? said;
  return type === undefined || type === 'array' || type === 'object' ? ['string', 'number'] : [type];
}

/** One schema that admits each member of a tuple. */
export function anyMemberOf(tuple: readonly Json[]): Json {
  const withoutNotes = (each: Json): Json =>
    isObject(each) ? { ...each, title: undefined, description: undefined } : each;
  const distinct = [...new Set(tuple.map((each) => JSON.stringify(withoutNotes(each))))];
  const members = distinct.map((text) => JSON.parse(text) as Json);
  return members.length === 1 ? (members[0] ?? {}) : { anyOf: members };
}
