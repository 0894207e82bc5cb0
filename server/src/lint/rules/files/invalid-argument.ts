import { isObject, type Json } from '../../../formats/json.ts';
import { typeOfJson } from '../../records/declaration.ts';
import { suggestion } from '../../records/names.ts';
import type { Parameter } from '../../records/parameter.ts';
import type { RecordRule } from '../../records/record.ts';
import { FACT, MATCHER_KEYS, type Wanted } from '../../records/wanted.ts';
import type { Problem } from '../../rule.ts';
import { replaceWith } from '../../schema/fixes.ts';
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
    'A model that follows the schema can never send it. Expected arguments are a subset, so none is missed, and 42 equals "42". A call that is sent as it is written, as in a probe or a state check, must be whole and exact. A value with a `${NAME}` in it is left alone, and so is a call that the server is meant to refuse.',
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
      if (typeof value === 'string' && value.search(FACT) >= 0) continue;
      const found = schemas.map((schema) => faultsOf(each, schema, known.routes!.label));
      if (found.every((faults) => faults.length > 0)) found[0]!.forEach((fault) => report(fault));
    }
  },
};

function faultsOf(wanted: Wanted, schema: Parameter, catalog: string): Problem[] {
  const { source, path, name, value } = wanted;
  const isSent = source.role === 'sent';
  if (name === undefined) return isSent ? missingIn(wanted, schema, catalog) : [];
  if (value === null && !isSent) return [];
  const fault = (reason: string, hint = ''): string => `By ${catalog}, ${shown(name)} ${reason}.${hint}`;
  if (typeof value === 'object' && value !== null) {
    if (schema.admits(typeOfJson(value))) return isSent ? missingIn(wanted, schema, catalog) : [];
    const reason = `must be ${typesInWords(schema.types)}, not ${typesInWords([typeOfJson(value)])}`;
    const stray =
      isObject(value) && !isSent ? Object.keys(value).find((key) => !MATCHER_KEYS.includes(key)) : undefined;
    if (stray === undefined) return [{ path, message: fault(reason) }];
    const at = { name: stray, path: [...path, stray], anchor: 'key' as const };
    const { hint, fixes } = suggestion(at, MATCHER_KEYS);
    const message = fault(reason, ` ${shown(stray)} is no test, so this is no matcher.${hint}`);
    return [
      {
        path: at.path,
        anchor: 'key',
        message,
        fixes,
        remedy: `A matcher has only ${MATCHER_KEYS.join(', ')}.`,
      },
    ];
  }
  const fits = (form: Json | undefined): boolean => form !== undefined && schema.misfits(form).length === 0;
  const equal =
    isSent || typeof value === 'boolean' ? [] : ['string', 'number'].map((type) => converted(value, type));
  if ([value, ...equal].some(fits)) return [];
  const choices = schema.choices.filter((choice) => typeof choice === 'string');
  const { hint, fixes } = suggestion({ name: String(value), path }, choices);
  const retyped = schema.types.map((type) => converted(value, type)).find(fits);
  const { reason } = schema.misfits(
    equal.find((form) => form !== undefined && schema.admits(typeOfJson(form))) ?? value,
  )[0]!;
  return [
    {
      path,
      message: fault(`${reason}, not ${shown(value)}`, hint),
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
    .filter((name) => !strays.some((stray) => nearestField(stray, [name])))
    .map((name) => ({
      path: [...path, name],
      message: `By ${catalog}, ${shown(source.tools[0])} requires ${shown(name)}, which this call lacks.`,
    }));
}
