import { isObject, type Json, type JsonObject, type Path } from '../../../formats/json.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Fix, Problem, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, replaceWith, review, set } from '../../schema/fixes.ts';
import { commonType } from '../../schema/guess-type.ts';
import { misfits, type Misfit } from '../../schema/misfit.ts';
import { nearestField } from '../../schema/slips.ts';
import { converted, typesOf } from '../../schema/types.ts';
import { shown, subjectOf, typesInWords } from '../../schema/wording.ts';

const NOUNS = new Map([
  ['default', 'default'],
  ['const', 'constant'],
  ['examples', 'example'],
  ['enum', 'choice'],
]);

export const valueOutsideSchema: Rule = {
  id: 'value-outside-schema',
  code: 'AX1011',
  group: 'valid',
  severity: 'warning',
  summary: 'A default, example, constant or choice does not fit its own schema.',
  rationale:
    'Models copy the values that a schema shows, and the server then refuses the call.\n\nA default of `null` or `""` that stands for "not given", as Python writes for `name: str = None`, is only advice. Formats are not checked, nor patterns that could be slow.',
  citations: [],
  remedy: 'Change the value or the constraint, so that they agree.',
  remedyIn: {
    zod: 'Give .default() a value that the rest of the chain accepts, or use .optional().',
    pydantic:
      'Give a default that fits the type hint and Field limits. For None, write the hint as "T | None".',
  },
  examples: {
    bad: [
      toolTaking({ limit: { type: 'integer', maximum: 50, default: 100 } }),
      toolTaking({ limit: { type: 'integer', default: '20' } }),
      toolTaking({ state: { type: 'string', enum: ['open', 'closed'], default: 'Open' } }),
      toolTaking({ state: { type: 'string', default: null } }),
      toolTaking({ state: { type: 'string', enum: ['open', 2] } }),
      toolTaking({ level: { type: 'integer', enum: ['low', 'high'] } }),
      toolTaking({ states: { type: 'array', items: { type: 'string' }, enum: ['open', 'closed'] } }),
      toolTaking({ id: { type: 'string', pattern: '^A-\\d+$', examples: ['7'] } }),
      toolTaking({ page: { anyOf: [{ type: 'integer', minimum: 1 }, { type: 'null' }], default: 0 } }),
    ],
    good: [
      toolTaking({ limit: { type: 'integer', maximum: 50, default: 20 } }),
      toolTaking({ page: { anyOf: [{ type: 'integer' }, { type: 'null' }], default: null } }),
      toolTaking({ id: { type: 'string', pattern: '^(a+)+$', default: `${'a'.repeat(60)}!` } }),
    ],
  },
  watches: (keyword) => NOUNS.has(keyword),
  checkKeyword(keyword, node, { report }) {
    const held = node.schema[keyword];
    if (held === undefined) return;
    // A choice fits its own enum, and looking for it there would take quadratic time.
    const schema = keyword === 'enum' || keyword === 'const' ? without(keyword, node.schema) : node.schema;
    const check = (value: Json): Misfit | undefined => misfits(value, schema, node.root.schema)[0];
    if (keyword === 'default' || keyword === 'const') {
      const misfit = check(held);
      if (misfit) report(problemOf(node, [keyword], held, misfit, check));
      return;
    }
    if (!Array.isArray(held) || (keyword === 'enum' && isPlainEnum(node.schema, held))) return;
    const found = held.map(check);
    const whole =
      keyword === 'enum' && held.length > 0 && found.every(Boolean) && wholeEnumProblem(node, held);
    if (whole) return report(whole);
    found.forEach((misfit, index) => {
      if (misfit) report(problemOf(node, [keyword, index], held[index] ?? null, misfit, check));
    });
  },
};

function without(keyword: string, schema: JsonObject): JsonObject {
  return { ...schema, [keyword]: undefined };
}

/** Nearly every enum: strings with no further limits. */
function isPlainEnum({ type, pattern, minLength, maxLength }: JsonObject, choices: Json[]): boolean {
  if (type !== 'string' || (pattern ?? minLength ?? maxLength) !== undefined) return false;
  return choices.every((choice) => typeof choice === 'string');
}

function problemOf(
  node: SchemaNode,
  steps: Path,
  value: Json,
  misfit: Misfit,
  check: (value: Json) => Misfit | undefined,
): Problem {
  const path = at(node, ...steps);
  const keyword = String(steps[0]);
  const noun = NOUNS.get(keyword);
  const part = misfit.path.length > 0 ? `its ${shown(misfit.path.join('.'))}` : 'it';
  const meant = valuesMeant(value, misfit.schema).find((each) => !check(each));
  const isNotGiven = keyword === 'default' && (value === null || value === '');
  const removal = keyword === 'const' ? [] : [review(`Remove the ${noun}`, remove(path))];
  return {
    path,
    severity: isNotGiven ? 'info' : undefined,
    message: `The ${noun} ${shown(value)} does not fit ${subjectOf(node)}: ${part} ${misfit.reason}.`,
    cause: keyword,
    fixes: [...(isNotGiven ? [] : replaceWith(path, meant)), ...removal],
  };
}

/** Bounds the search for the choice that was meant. */
const MOST_COMPARED = 300;

function valuesMeant(value: Json, schema: JsonObject): Json[] {
  const choices = Array.isArray(schema.enum)
    ? schema.enum.slice(0, MOST_COMPARED).filter((each) => typeof each === 'string')
    : [];
  const { minimum, maximum } = schema;
  return [
    ...typesOf(schema).map((type) => converted(value, type)),
    typeof value === 'string' ? nearestField(value, choices) : undefined,
    typeof value === 'number'
      ? typeof minimum === 'number' && value < minimum
        ? minimum
        : maximum
      : undefined,
  ].filter((each) => each !== undefined);
}

/** Where no choice has the schema's type, the type or the place of the enum is at fault. */
function wholeEnumProblem(node: SchemaNode, choices: Json[]): Problem | undefined {
  const types = typesOf(node.schema);
  const actual = commonType(choices);
  if (types.length === 0 || actual === undefined || types.includes(actual)) return undefined;
  if (actual === 'integer' && types.includes('number')) return undefined;
  const path = at(node, 'enum');
  const { items } = node.schema;
  const texts = choices.map((choice) => converted(choice, 'string') ?? choice);
  let fix: Fix = review(`Set the type to "${actual}"`, set(at(node, 'type'), actual));
  if (types.includes('string')) fix = review('Write the choices as strings', set(path, texts));
  if (types.includes('array') && (items === undefined || isObject(items))) {
    fix = review(
      'Move the enum to "items"',
      remove(path),
      set(at(node, 'items'), { type: actual, ...items, enum: choices }),
    );
  }
  return {
    path,
    message: `${capitalised(subjectOf(node))} must be ${typesInWords(types)}, but each of its choices is ${typesInWords([actual])}. No value fits both.`,
    cause: 'type',
    fixes: [fix],
    explains: { path, rules: ['non-string-enum'] },
  };
}
