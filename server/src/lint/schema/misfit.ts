// Lint cannot afford to load ajv and compile a schema for each default. This checks the common keywords
// directly, and errs on one side only: what it reports, ajv refuses too.
import { isDeepStrictEqual } from 'node:util';
import { isObject, member, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import { count } from '../../formats/words.ts';
import { resolveRef } from './refs.ts';
import { hasType, typesOf } from './types.ts';
import { choicesInWords, shown, typesInWords } from './wording.ts';

export interface Misfit {
  /** Into the value. */
  path: Path;
  /** "must be a string", "is missing". */
  reason: string;
  /** The schema for the value at `path`. */
  schema: JsonObject;
}

/** Ends loops, and references that double the work. */
const MAX_REFS = 16;

/** Where a value breaks a schema, at most once for each place. */
export function misfits(value: Json, schema: Json | undefined, root: Json = {}): Misfit[] {
  let refs = 0;
  const check = (value: Json, schema: Json | undefined, path: Path): Misfit[] => {
    if (!isObject(schema)) return [];
    const reason = ownFault(value, schema);
    if (reason) return [{ path, reason, schema }];

    const { $ref, allOf, anyOf, oneOf } = schema;
    const target = typeof $ref === 'string' && refs++ < MAX_REFS ? resolveRef(root, $ref) : undefined;
    for (const part of Array.isArray(allOf) ? [target, ...allOf] : [target]) {
      const found = check(value, part, path);
      if (found.length > 0) return found;
    }
    const branches = anyOf ?? oneOf;
    if (Array.isArray(branches) && branches.length > 0) {
      const found = branches.map((branch) => check(value, branch, path));
      if (found.every((each) => each.length > 0)) return closestOf(found, value) ?? noneFits(path, schema);
    }
    return Array.isArray(value) ? inItems(value, schema, path) : inMembers(value, schema, path);
  };
  const inItems = (items: Json[], schema: JsonObject, path: Path): Misfit[] =>
    schema.prefixItems ? [] : items.flatMap((item, index) => check(item, schema.items, [...path, index]));
  const inMembers = (value: Json, { properties, required }: JsonObject, path: Path): Misfit[] => {
    if (!isObject(value)) return [];
    const found: Misfit[] = [];
    for (const name of Array.isArray(required) ? required : []) {
      if (typeof name !== 'string' || member(value, name) !== undefined) continue;
      found.push({ path: [...path, name], reason: 'is missing', schema: {} });
    }
    for (const name in value) {
      const held = value[name];
      if (held !== undefined) found.push(...check(held, member(properties, name), [...path, name]));
    }
    return found;
  };
  return check(value, schema, []);
}

/** The faults of the only branch that is about values like this one, such as the string of "string or null". */
function closestOf(branches: Misfit[][], value: Json): Misfit[] | undefined {
  const close = branches.filter(([first]) => value === null || first?.schema.type !== 'null');
  return close.length === 1 ? close[0] : undefined;
}

function noneFits(path: Path, schema: JsonObject): Misfit[] {
  return [{ path, reason: 'fits none of the choices', schema }];
}

export function isSameValue(a: Json | undefined, b: Json | undefined): boolean {
  return a === b || (typeof a === 'object' && isDeepStrictEqual(a, b));
}

function isAmong(choices: Json[], value: Json): boolean {
  return typeof value === 'object'
    ? choices.some((each) => isSameValue(each, value))
    : choices.includes(value);
}

function ownFault(value: Json, schema: JsonObject): string | undefined {
  if (value === null && schema.nullable === true) return undefined;
  const types = typesOf(schema);
  if (types.length > 0 && !types.some((type) => hasType(value, type)))
    return `must be ${typesInWords(types)}`;
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  if (Array.isArray(choices) && choices.length > 0 && !isAmong(choices, value)) {
    return `must be ${choicesInWords(choices)}`;
  }
  if (typeof value === 'number') return numberFault(value, schema);
  if (Array.isArray(value)) return sizeFault(value.length, schema.minItems, schema.maxItems, 'item');
  return typeof value === 'string' ? stringFault(value, schema) : undefined;
}

function numberFault(value: number, schema: JsonObject): string | undefined {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf: step } = schema;
  if (typeof minimum === 'number' && value < minimum) return `must be at least ${minimum}`;
  if (typeof maximum === 'number' && value > maximum) return `must be at most ${maximum}`;
  if (typeof above === 'number' && value <= above) return `must be above ${above}`;
  if (typeof below === 'number' && value >= below) return `must be below ${below}`;
  const isOffStep = typeof step === 'number' && Math.abs(value / step - Math.round(value / step)) > 1e-6;
  return isOffStep ? `must be a multiple of ${step}` : undefined;
}

function stringFault(value: string, { minLength, maxLength, pattern }: JsonObject): string | undefined {
  if (typeof pattern === 'string' && failsQuickly(pattern, value)) return `must match ${shown(pattern)}`;
  if (minLength === undefined && maxLength === undefined) return undefined;
  return sizeFault([...value].length, minLength, maxLength, 'character');
}

function sizeFault(
  size: number,
  least: Json | undefined,
  most: Json | undefined,
  unit: string,
): string | undefined {
  if (typeof least === 'number' && size < least) return `must have at least ${count(least, unit)}`;
  return typeof most === 'number' && size > most ? `must have at most ${count(most, unit)}` : undefined;
}

/** Tries only patterns that cannot backtrack for long: short text, no repeated group, few choices. */
function failsQuickly(pattern: string, text: string): boolean {
  if (text.length > 64 || pattern.length > 200 || /\)[*+{]|\\[1-9k]/.test(pattern)) return false;
  const repeats = pattern.match(/[*+]|\{\d*,/g)?.length ?? 0;
  const choices = pattern.match(/[?|]/g)?.length ?? 0;
  if (repeats * 3 + choices > 10) return false;
  try {
    return !new RegExp(pattern, 'u').test(text);
  } catch {
    return false;
  }
}
