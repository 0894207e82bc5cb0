// What each keyword may hold. Compiling the metaschemas would cost more than a whole lint and say less,
// so this table stands in for them; test/lint/metaschema.test.ts holds it equal to ajv's verdicts.
import { isObject, type Json } from '../../formats/json.ts';
import { each } from '../schema-walk.ts';
import type { Dialect } from './dialect.ts';
import { isTypeName } from './types.ts';

export interface Expectation {
  /** Completes "must be …". */
  words: string;
  /** The JSON type to convert a wrong value to. */
  type?: string;
  variesByDialect: boolean;
  accepts(value: Json | undefined, dialect: Dialect): boolean;
}

const isString = (value: Json | undefined): value is string => typeof value === 'string';
const isDistinct = (values: Json[]): boolean => values.length < 2 || new Set(values).size === values.length;
const isNames = (value: Json | undefined): boolean =>
  Array.isArray(value) && value.every(isString) && isDistinct(value);
const isFilledList = (value: Json | undefined): value is Json[] => Array.isArray(value) && value.length > 0;

const expecting = (
  words: string,
  type: string | undefined,
  accepts: Expectation['accepts'],
): Expectation => ({
  words,
  type,
  variesByDialect: accepts.length > 1,
  accepts,
});

const STRING = expecting('a string', 'string', isString);
const BOOLEAN = expecting('true or false', 'boolean', (value) => typeof value === 'boolean');
const NUMBER = expecting('a number', 'number', (value) => typeof value === 'number');
const POSITIVE = expecting('a number above 0', 'number', (value) => typeof value === 'number' && value > 0);
const COUNT = expecting(
  'a whole number of 0 or more',
  'integer',
  (value) => Number.isInteger(value) && (value as number) >= 0,
);
const EXCLUSIVE = expecting(
  'a number',
  'number',
  (value, dialect) => typeof value === (dialect === 'draft-04' ? 'boolean' : 'number'),
);
const LIST = expecting('an array', 'array', Array.isArray);
const NAMES = expecting(
  'an array of distinct names',
  'array',
  (value, dialect) => isNames(value) && (dialect !== 'draft-04' || isFilledList(value)),
);
const TYPE = expecting(
  'a type, or an array of distinct types',
  undefined,
  (value) => isTypeName(value) || (isFilledList(value) && value.every(isTypeName) && isDistinct(value)),
);
const ID = expecting(
  'a URI with no fragment',
  undefined,
  (value, dialect) => isString(value) && (dialect.startsWith('draft') || /^[^#]*#?$/.test(value)),
);
const ANCHOR = expecting(
  'a plain name, such as "address"',
  undefined,
  (value, dialect) =>
    isString(value) && (dialect === '2019-09' ? /^[A-Za-z][-\w.:]*$/ : /^[A-Za-z_][-\w.]*$/).test(value),
);
const NAMES_BY_NAME = expecting(
  'an object whose values are arrays of distinct names',
  'object',
  (value) => isObject(value) && Object.values(value).every(isNames),
);
const DEPENDENCIES = expecting(
  'an object whose values are schemas or arrays of distinct names',
  'object',
  (value) => isObject(value) && Object.values(value).every((each) => !Array.isArray(each) || isNames(each)),
);
// Each subschema is judged where it stands, so these judge only what holds them.
const ANYTHING = expecting('any value', undefined, () => true);
const SCHEMA_LIST = expecting('an array of at least one schema', 'array', isFilledList);
const SCHEMA_MAP = expecting('an object that maps names to schemas', 'object', isObject);
const ITEMS = expecting(
  'a schema',
  undefined,
  (value, dialect) => !Array.isArray(value) || (dialect !== '2020-12' && value.length > 0),
);

/** Every keyword from draft-04 to 2020-12. */
export const KEYWORDS: ReadonlyMap<string, Expectation> = new Map([
  ...each(TYPE, 'type'),
  ...each(STRING, 'title description format pattern contentEncoding contentMediaType'),
  ...each(STRING, '$schema $ref $comment $dynamicRef $recursiveRef'),
  ...each(BOOLEAN, 'uniqueItems readOnly writeOnly deprecated'),
  ...each(NUMBER, 'minimum maximum'),
  ...each(EXCLUSIVE, 'exclusiveMinimum exclusiveMaximum'),
  ...each(POSITIVE, 'multipleOf'),
  ...each(COUNT, 'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains'),
  ...each(LIST, 'enum examples'),
  ...each(NAMES, 'required'),
  ...each(ID, '$id'),
  ...each(ANCHOR, '$anchor $dynamicAnchor'),
  ...each(NAMES_BY_NAME, 'dependentRequired'),
  ...each(DEPENDENCIES, 'dependencies'),
  ...each(ITEMS, 'items'),
  ...each(SCHEMA_LIST, 'allOf anyOf oneOf prefixItems'),
  ...each(SCHEMA_MAP, 'properties patternProperties $defs definitions dependentSchemas'),
  ...each(ANYTHING, 'default const $vocabulary $recursiveAnchor'),
  ...each(ANYTHING, 'additionalProperties additionalItems unevaluatedProperties unevaluatedItems'),
  ...each(ANYTHING, 'contains contentSchema propertyNames not if then else'),
]);

/** Keywords that are ignored on values of any other type. */
export const APPLIES_TO: ReadonlyMap<string, string> = new Map([
  ...each('string', 'minLength maxLength pattern'),
  ...each('number', 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf'),
  ...each('array', 'items prefixItems contains minItems maxItems uniqueItems'),
  ...each('object', 'properties required patternProperties propertyNames minProperties maxProperties'),
]);

/** Constraints that older dialects ignore. */
export const FIRST_DIALECT: ReadonlyMap<string, Dialect> = new Map([
  ...each('draft-06', 'const contains propertyNames'),
  ...each('draft-07', 'if'),
  ...each('2019-09', 'dependentRequired dependentSchemas unevaluatedProperties unevaluatedItems'),
  ...each('2019-09', 'minContains maxContains'),
  ...each('2020-12', 'prefixItems'),
]);

export const COMBINATORS = ['anyOf', 'oneOf', 'allOf'] as const;

/** The lower and upper limit of each measure. */
export const SIZE_LIMITS = {
  number: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
} as const;

/** The keyword that sets the lower or upper limit for a value of this type. */
export function limitKeyword(type: string | undefined, end: 'min' | 'max'): string | undefined {
  const limits = Object.entries(SIZE_LIMITS).find(([of]) => of === (type === 'integer' ? 'number' : type));
  return limits?.[1][end === 'min' ? 0 : 1];
}
