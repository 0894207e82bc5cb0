import { isObject, member, parsed, type Json, type JsonObject } from '../formats/json.ts';
import type { Matcher } from '../formats/matcher.ts';
import { patternTest } from './pattern.ts';
import { asText, folded } from './text.ts';

export interface MatchOptions {
  /** For effects, which must not be dodged: case, padding, a list for one value and JSON in a string all match. */
  loose?: boolean;
  /** The value that a `from` names. */
  resolve?(reference: string): Json | undefined;
}

type Value = Json | undefined;

const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number';
const KEYS: Record<keyof Matcher, (value: unknown) => boolean> = {
  equals: () => true,
  pattern: isText,
  any_of: Array.isArray,
  contains: () => true,
  not: () => true,
  present: (value) => typeof value === 'boolean',
  minimum: isNumber,
  maximum: isNumber,
  min_items: isNumber,
  max_items: isNumber,
  from: isText,
};

export function isMatcher(value: Value): value is Matcher & JsonObject {
  if (!isObject(value)) return false;
  const keys = Object.keys(value) as (keyof Matcher)[];
  return keys.length > 0 && keys.every((key) => Object.hasOwn(KEYS, key) && KEYS[key](value[key]));
}

/** Whether `actual` is what the value or matcher `expected` describes. */
export function matches(expected: Value, actual: Value, options: MatchOptions = {}): boolean {
  if (matchesAsGiven(expected, actual ?? undefined, options)) return true;
  if (!options.loose) return false;
  if (Array.isArray(actual)) return actual.some((item) => item !== null && matches(expected, item, options));
  if (typeof actual !== 'string' || !/^\s*[[{]/.test(actual)) return false;
  const inner = parsed(actual);
  return inner !== undefined && matches(expected, inner, options);
}

/** By name, so that an argument may be called `pattern` or `from`. */
export function hasMembers(expected: JsonObject, actual: JsonObject, options: MatchOptions = {}): boolean {
  return Object.entries(expected).every(
    ([name, value]) =>
      matches(value, member(actual, name), options) ||
      (options.loose &&
        Object.keys(actual).some(
          (key) => folded(key) === folded(name) && matches(value, actual[key], options),
        )),
  );
}

function matchesAsGiven(expected: Value, actual: Value, options: MatchOptions): boolean {
  if (isMatcher(expected)) return passes(expected, actual, options);
  if (isObject(expected)) return isObject(actual) && hasMembers(expected, actual, options);
  if (!Array.isArray(expected)) return isEqual(expected, actual, options.loose);
  if (options.loose && expected.length > 0 && actual !== undefined) {
    const items = Array.isArray(actual) ? actual : [actual];
    return expected.every((wanted) => items.some((item) => matches(wanted, item, options)));
  }
  return isListOf(expected, actual, (wanted, item) => matches(wanted, item, options));
}

function passes(matcher: Matcher, actual: Value, options: MatchOptions): boolean {
  const { equals, pattern, any_of, contains, not, present, minimum, maximum, min_items, max_items, from } =
    matcher;
  if (present !== undefined && present !== (actual !== undefined)) return false;
  if (equals !== undefined && !isEqual(equals, actual, options.loose)) return false;
  if (any_of && !any_of.some((choice) => matches(choice, actual, options))) return false;
  if (actual === undefined) {
    return [pattern, contains, not, minimum, maximum, min_items, max_items, from].every(
      (test) => test === undefined,
    );
  }
  const amount = numberOf(actual);
  const items = Array.isArray(actual) ? actual.length : NaN;
  return (
    (pattern === undefined || hasPattern(pattern, actual, options)) &&
    (contains === undefined || holds(contains, actual, options)) &&
    // Loosening what is excluded would match less.
    (not === undefined || !matches(not, actual, { ...options, loose: false })) &&
    (minimum === undefined || amount >= minimum) &&
    (maximum === undefined || amount <= maximum) &&
    (min_items === undefined || items >= min_items) &&
    (max_items === undefined || items <= max_items) &&
    (from === undefined || isEqual(options.resolve?.(from), actual, options.loose))
  );
}

function hasPattern(pattern: string, actual: Json, options: MatchOptions): boolean {
  if (Array.isArray(actual)) return actual.some((item) => hasPattern(pattern, item, options));
  if (typeof actual === 'object') return false;
  const text = String(actual);
  return (
    patternTest(pattern)(text) || (options.loose === true && patternTest(pattern, true)(folded(text).trim()))
  );
}

function holds(part: Json, actual: Json, options: MatchOptions): boolean {
  if (Array.isArray(actual)) return actual.some((item) => matches(part, item, options));
  if (typeof part === 'object') return options.loose === true && matches(part, actual, options);
  return typeof actual !== 'object' && folded(String(actual)).includes(folded(String(part)));
}

function isEqual(a: Value, b: Value, loose: boolean = false): boolean {
  if (a === null || a === undefined || b === null || b === undefined) return (a ?? null) === (b ?? null);
  if (Array.isArray(a)) return isListOf(a, b, (left, right) => isEqual(left, right, loose));
  if (isObject(a)) {
    return (
      isObject(b) &&
      Object.keys({ ...a, ...b }).every((key) => isEqual(member(a, key), member(b, key), loose))
    );
  }
  if (typeof b === 'object') return false;
  if (a === b) return true;
  // Two texts stay texts where they must be exact: "1.10" is not "1.1".
  if ((loose || typeof a !== typeof b) && isSameNumber(a, b)) return true;
  return loose && folded(asText(a)).trim() === folded(asText(b)).trim();
}

/** Long ids lose digits as numbers, so that two different ones would be equal. */
function isSameNumber(a: Json, b: Json): boolean {
  const amount = numberOf(a);
  return amount === numberOf(b) && (typeof a !== typeof b || Math.abs(amount) <= Number.MAX_SAFE_INTEGER);
}

function isListOf(expected: Json[], actual: Value, same: (a: Json, b: Value) => boolean): boolean {
  return (
    Array.isArray(actual) &&
    actual.length === expected.length &&
    expected.every((item, i) => same(item, actual[i]))
  );
}

function numberOf(value: Json): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^\s*[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?\s*$/i.test(value)
    ? Number(value)
    : NaN;
}

/** Every matcher in a value, the nested ones too. */
export function matchersIn(value: Value): Matcher[] {
  if (isMatcher(value)) return [value, ...[value.any_of, value.contains, value.not].flatMap(matchersIn)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(matchersIn) : [];
}
