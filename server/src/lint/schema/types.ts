import { isObject, parsed, type Json, type JsonObject } from '../../formats/json.ts';
import { exceedsDepth } from '../../formats/limits.ts';

export const TYPES: readonly string[] = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

export function isTypeName(value: Json | undefined): value is string {
  return TYPES.includes(value as string);
}

/** The types that a schema names; none if `type` is missing or invalid. */
export function typesOf({ type }: JsonObject): readonly string[] {
  if (Array.isArray(type)) return type.every(isTypeName) ? type : [];
  return isTypeName(type) ? [type] : [];
}

/** The narrowest type of a value. */
export function typeOfValue(value: Json): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

export function hasType(value: Json, type: string): boolean {
  return type === 'number' ? typeof value === 'number' : typeOfValue(value) === type;
}

/** The value of that type which the author evidently meant, as 10 for "10". */
export function converted(value: Json, type: string): Json | undefined {
  if (type === 'string') return typeof value === 'object' ? undefined : String(value);
  if (type === 'boolean' && /^(?:true|false|0|1)$/i.test(typeof value === 'object' ? '' : String(value))) {
    return /true|1/i.test(String(value));
  }
  if (type === 'object' && Array.isArray(value) && value.length === 0) return {};
  if (type === 'array' && isObject(value) && Object.keys(value).length === 0) return [];
  const inner = typeof value === 'string' ? parsed(value) : undefined;
  if (inner !== undefined && hasType(inner, type) && !exceedsDepth(inner)) return inner;
  return type === 'array' && value !== null ? [value] : undefined;
}

const TYPE_ALIASES: readonly [RegExp, string][] = [
  [/^(?:str|string|text|char|date|date-?time|uuid|url)$/, 'string'],
  [/^(?:u?int\d*|integer|long|bigint)$/, 'integer'],
  [/^(?:num|number|numeric|float\d*|double|decimal)$/, 'number'],
  [/^bool(?:ean)?$/, 'boolean'],
  [/^(?:array|list|tuple|set)$/, 'array'],
  [/^(?:obj|object|dict|dictionary|map|record)$/, 'object'],
  [/^(?:null|none|nil)$/, 'null'],
];

/** The JSON Schema type for another language's name of it, such as "int". */
export function typeCalled(name: Json | undefined): string | undefined {
  if (name === null) return 'null';
  return typeof name === 'string'
    ? TYPE_ALIASES.find(([alias]) => alias.test(name.toLowerCase()))?.[1]
    : undefined;
}
