import { isObject, type JsonObject } from '../../../formats/json.ts';
import type { Problem, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, rename, review, set } from '../../schema/fixes.ts';
import { SIZE_LIMITS } from '../../schema/keywords.ts';
import { isSameValue } from '../../schema/misfit.ts';
import { isInCondition } from '../../schema/position.ts';
import { followRefs } from '../../schema/refs.ts';
import { typesOf } from '../../schema/types.ts';
import { subjectOf } from '../../schema/wording.ts';

/** The fault as a clause, and the rest of the problem. */
type Conflict = [string, Pick<Problem, 'path' | 'fixes' | 'explains'>];

const UPPER_LIMITS: ReadonlyMap<string, readonly string[]> = new Map([
  ...Object.values(SIZE_LIMITS).map(([lower, upper]): [string, string[]] => [lower, [upper]]),
  ['minContains', ['maxContains']],
  ['minimum', ['maximum', 'exclusiveMaximum']],
  ['exclusiveMinimum', ['maximum', 'exclusiveMaximum']],
]);
const CHECKS: ReadonlyMap<string, (node: SchemaNode, keyword: string) => Conflict | undefined> = new Map([
  ...[...UPPER_LIMITS.keys()].map((keyword) => [keyword, crossedLimits] as const),
  ['enum', emptyEnum],
  ['allOf', disjointTypes],
  ['oneOf', twinBranches],
  ['maxProperties', tooManyRequired],
]);

export const unsatisfiableSchema: Rule = {
  id: 'unsatisfiable-schema',
  code: 'AX1010',
  group: 'valid',
  severity: 'warning',
  summary: 'A schema contradicts itself, so that no value fits it.',
  rationale:
    'A lower limit above the upper one, an empty `enum`, an `allOf` of different types or a `oneOf` of equal branches is valid JSON Schema that refuses what it describes. A model that obeys the schema has nothing to send.',
  citations: [],
  remedy: 'Change the keywords so that the values which the server takes fit all of them.',
  examples: {
    bad: [
      toolTaking({ limit: { type: 'integer', minimum: 100, maximum: 1 } }),
      toolTaking({ limit: { type: 'number', exclusiveMinimum: 1, maximum: 1 } }),
      toolTaking({ title: { type: 'string', minLength: 9, maxLength: 3 } }),
      toolTaking({ state: { type: 'string', description: 'Where the work stands.', enum: [] } }),
      toolTaking({ id: { allOf: [{ type: 'string' }, { type: 'integer' }] } }),
      toolTaking({ id: { oneOf: [{ type: 'string' }, { type: 'string' }] } }),
      toolTaking(
        { a: { type: 'string' }, b: { type: 'string' } },
        { required: ['a', 'b'], maxProperties: 1 },
      ),
    ],
    good: [
      toolTaking({ limit: { type: 'integer', minimum: 1, maximum: 100 } }),
      toolTaking({ limit: { type: 'integer', minimum: 1, maximum: 1 } }),
      toolTaking({ id: { allOf: [{ type: 'number' }, { type: 'integer' }] } }),
    ],
  },
  watches: (keyword) => CHECKS.has(keyword),
  checkKeyword(keyword, node, { report }) {
    const conflict = CHECKS.get(keyword)?.(node, keyword);
    if (!conflict || isInCondition(node)) return;
    const [fault, problem] = conflict;
    report({ ...problem, message: `No value fits ${subjectOf(node)}: ${fault}.`, cause: keyword });
  },
};

function crossedLimits(node: SchemaNode, lowerKeyword: string): Conflict | undefined {
  const lower = node.schema[lowerKeyword];
  for (const upperKeyword of UPPER_LIMITS.get(lowerKeyword) ?? []) {
    const upper = node.schema[upperKeyword];
    if (typeof lower !== 'number' || typeof upper !== 'number' || lower < upper) continue;
    if (lower === upper && !`${lowerKeyword}${upperKeyword}`.includes('exclusive')) continue;
    const path = at(node, lowerKeyword);
    const swap = review('Swap the limits', set(path, upper), set(at(node, upperKeyword), lower));
    return [
      `"${lowerKeyword}" is ${lower}, but "${upperKeyword}" is ${upper}`,
      {
        path,
        fixes: lower > upper ? [swap] : [],
        explains: { path: node.path, rules: ['value-outside-schema'] },
      },
    ];
  }
  return undefined;
}

function emptyEnum(node: SchemaNode): Conflict | undefined {
  const choices = node.schema.enum;
  if (!Array.isArray(choices) || choices.length > 0) return undefined;
  const path = at(node, 'enum');
  return [
    'its "enum" is empty',
    { path, fixes: node.schema.type ? [review('Allow any value', remove(path))] : [] },
  ];
}

function disjointTypes(node: SchemaNode): Conflict | undefined {
  const { schema, root } = node;
  if (!Array.isArray(schema.allOf)) return undefined;
  const widened = (part: JsonObject): string[] =>
    typesOf(part).map((type) => type.replace('integer', 'number'));
  const [first, ...others] = [schema, ...schema.allOf.map((part) => followRefs(root.schema, part))]
    .filter(isObject)
    .map(widened)
    .filter((types) => types.length > 0);
  if (!first || first.some((type) => others.every((types) => types.includes(type)))) return undefined;
  const fixes = schema.type === undefined ? toAnyOf(node, 'allOf') : [];
  return ['"allOf" demands different types at once', { path: at(node, 'allOf'), fixes }];
}

function twinBranches(node: SchemaNode): Conflict | undefined {
  const branches = node.schema.oneOf;
  if (!Array.isArray(branches) || branches.length < 2) return undefined;
  if (!branches.every((branch) => isSameValue(branch, branches[0]))) return undefined;
  const fault = '"oneOf" demands that just one branch fits, and its branches are the same';
  return [fault, { path: at(node, 'oneOf'), fixes: toAnyOf(node, 'oneOf') }];
}

function toAnyOf(node: SchemaNode, keyword: string): Problem['fixes'] {
  return node.schema.anyOf ? [] : [review('Change it to "anyOf"', rename(at(node, keyword), 'anyOf'))];
}

function tooManyRequired(node: SchemaNode): Conflict | undefined {
  const { required, maxProperties } = node.schema;
  if (!Array.isArray(required) || typeof maxProperties !== 'number') return undefined;
  const fault = `it requires ${required.length} members, but "maxProperties" is ${maxProperties}`;
  return required.length > maxProperties ? [fault, { path: at(node, 'maxProperties') }] : undefined;
}
