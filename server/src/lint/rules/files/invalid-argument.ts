import { isObject, type Json, type JsonObject } from '../../../formats/json.ts';
import { Matcher } from '../../../formats/matcher.ts';
import { typeOfJson } from '../../records/declaration.ts';
import { suggestion } from '../../records/names.ts';
import type { Parameter } from '../../records/parameter.ts';
import type { RecordRule } from '../../records/record.ts';
import { ShapeCheck } from '../../records/shape.ts';
import { hasVariable, MATCHER_KEYS, type Wanted } from '../../records/wanted.ts';
import type { Problem } from '../../rule.ts';
import { replaceWith } from '../../schema/fixes.ts';
import type { Misfit } from '../../schema/misfit.ts';
import { nearestField } from '../../schema/slips.ts';
import { converted } from '../../schema/types.ts';
import { shown, typesInWords } from '../../schema/wording.ts';

export const invalidArgument: RecordRule = {
  id: 'invalid-argument',
  code: 'AX6006',
  group: 'files',
  severity: 'error',
  summary: "An argument in a case, an effect or a probe does not fit the tool's schema.",
  rationale:
    'A model that follows the schema can never send it. Expected arguments are a subset, so none is missed. A run takes 42 for "42", so that slip in a case is only a warning. A call that is sent as it is written, as in a probe or a state check, must be whole and exact. A value with a `${NAME}` in it is left alone, and so is a call that the server is meant to refuse.',
  citations: [],
  remedy:
    'Use a value that the schema allows. If the server is meant to refuse it, say so, as with "is_error": true.',
  examples: {
    bad: [{ effects: { lists_closed: { tool: 'find_issues', arguments: { state: 'close' } } } }],
    good: [{ effects: { lists_closed: { tool: 'find_issues', arguments: { state: 'closed' } } } }],
  },
  check({ wanted, known, report }) {
    for (const each of wanted) {
      const { source, schemas, matcher, partial, value } = each;
      if (schemas.length === 0 || source.refused || matcher || partial) continue;
      if (hasVariable(value)) continue;
      const found = schemas.map((schema) => faultsOf(each, schema, known.routes!.label));
      if (found.every((faults) => faults.length > 0)) found[0]!.forEach((fault) => report(fault));
    }
  },
};

function faultsOf(wanted: Wanted, schema: Parameter, catalog: string): Problem[] {
  const { source, path, name, value } = wanted;
  const isSent = source.role === 'sent';
  const fault = (reason: string): string => `By ${catalog}, ${shown(name)} ${reason}.`;
  if (value === null && !isSent) return [];
  if (name === undefined) return isSent ? missingIn(wanted, schema, catalog) : [];
  const type = typeOfJson(value);
  // An effect takes one value for a list of it, and the other way round.
  if (source.loose && type === 'array') return [];
  const judge = source.loose && !schema.admits(type) && schema.admits('array') ? schema.items : schema;
  if (type !== 'object' && type !== 'array') return scalarFaults(wanted, judge, fault);
  if (judge.admits(type)) return isSent ? missingIn(wanted, judge, catalog) : [];
  const message = fault(`must be ${typesInWords(judge.types)}, not ${typesInWords([type])}`);
  return isObject(value) && !isSent ? nearMatcher(wanted, value, message) : [{ path, message }];
}

/** An object in the place of a plain value was meant as a matcher. */
function nearMatcher({ path }: Wanted, value: JsonObject, message: string): Problem[] {
  if (Object.values(value).some(hasVariable) && Object.keys(value).every((key) => MATCHER_KEYS.includes(key)))
    return [];
  const stray = Object.keys(value).find((key) => !MATCHER_KEYS.includes(key));
  if (stray === undefined) {
    const [fault] = new ShapeCheck(Matcher, value, 'the matcher').faults;
    return [
      {
        path: [...path, ...(fault?.path ?? [])],
        message: fault ? `This is no matcher: ${fault.message}` : message,
      },
    ];
  }
  const at = { name: stray, path: [...path, stray], anchor: 'key' as const };
  const { hint, fixes } = suggestion(at, MATCHER_KEYS);
  const remedy = `A matcher has only ${MATCHER_KEYS.join(', ')}.`;
  return [
    {
      path: at.path,
      anchor: 'key',
      message: `${message} A matcher has no ${shown(stray)}.${hint}`,
      fixes,
      remedy,
    },
  ];
}

function scalarFaults(
  { source, path, value }: Wanted,
  schema: Parameter,
  fault: (reason: string) => string,
): Problem[] {
  const fits = (form: Json | undefined): boolean => form !== undefined && schema.misfits(form).length === 0;
  if (fits(value)) return [];
  const isExact = source.role === 'sent' || (typeof value === 'boolean' && !source.loose);
  const types = source.loose ? ['string', 'number', 'boolean'] : ['string', 'number'];
  const equal = isExact
    ? []
    : types.map((type) => converted(value, type)).filter((form) => form !== undefined);
  const choices = schema.choices.filter((choice) => typeof choice === 'string');
  const inOtherCase =
    source.loose && choices.some((choice) => choice.toLowerCase() === String(value).toLowerCase());
  const isTolerated = equal.some(fits);
  if (inOtherCase || (isTolerated && source.loose)) return [];
  const { hint, fixes } = suggestion({ name: String(value), path }, choices);
  const retyped = schema.types.map((type) => converted(value, type)).find(fits);
  const [{ reason }] = schema.misfits(
    isTolerated ? value : (equal.find((form) => schema.admits(typeOfJson(form))) ?? value),
  ) as [Misfit];
  return [
    {
      path,
      severity: isTolerated ? 'warning' : 'error',
      message: fault(`${reason}, not ${shown(value)}`) + hint,
      fixes: hint ? fixes : replaceWith(path, retyped),
    },
  ];
}

/** A name that is only misspelt has its own finding. */
function missingIn({ source, path, value }: Wanted, schema: Parameter, catalog: string): Problem[] {
  if (!isObject(value)) return [];
  const strays = Object.keys(value).filter((key) => !schema.properties.has(key));
  return schema
    .misfits(value)
    .filter((misfit) => misfit.reason === 'is missing' && misfit.path.length === 1)
    .map((misfit) => String(misfit.path[0]))
    .filter((name) => name !== source.supplied && !strays.some((stray) => nearestField(stray, [name])))
    .map((name) => ({
      path: [...path, name],
      message: `By ${catalog}, ${shown(source.tools[0])} requires ${shown(name)}, which this call lacks.`,
    }));
}
