// Loads ajv and re2js: import this file dynamically.
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';
import { isObject, toPath, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import { exceedsDepth } from '../../formats/limits.ts';
import { schemaNodes } from '../schema-walk.ts';
import { dialectOf, type Dialect } from './dialect.ts';
import { loopClosers } from './refs.ts';
import { choicesInWords, shown, typesInWords } from './wording.ts';

export interface ValueFault {
  /** Into the value. For a missing or unknown member, it ends in that member's name. */
  path: Path;
  /** The keyword that refused, such as "required" or "type". */
  keyword: string;
  /** What is wrong, with no subject and no full stop: "must be a string", "is missing". */
  message: string;
}

/** No faults also where the value could not be judged within the work limit. */
export type Validator = (value: Json) => ValueFault[];

/** References can double the work at each level, so each one that is followed is counted. */
const STEP_KEYWORD = 'x-counted-step';
const MAX_STEPS = 200_000;

/**
 * A validator for a schema of any dialect, or undefined if the schema is invalid, loops or refers to
 * something outside itself. `format` is not checked, nor a pattern that needs backtracking.
 */
export function compileSchema(schema: Json | undefined): Validator | undefined {
  if (typeof schema !== 'boolean' && !isObject(schema)) return undefined;
  if (exceedsDepth(schema)) return undefined;
  const dialect = dialectOf(schema);
  const copy = structuredClone(schema);
  const nodes = schemaNodes('inputSchema', copy);
  if (loopClosers(nodes).length > 0) return undefined;
  for (const { value } of nodes) if (isObject(value)) adaptToAjv(value, dialect);

  let steps = 0;
  const step = (): boolean => {
    if (++steps > MAX_STEPS) throw new RangeError('Too many references were followed.');
    return true;
  };
  let validate: ValidateFunction;
  try {
    const ajv = newAjv(dialect).addKeyword({ keyword: STEP_KEYWORD, validate: step, errors: false });
    validate = ajv.compile(copy);
  } catch {
    return undefined;
  }
  return (value) => {
    steps = 0;
    try {
      return validate(value) ? [] : toFaults(validate.errors ?? []);
    } catch (error) {
      if (error instanceof RangeError) return [];
      throw error;
    }
  };
}

function linearRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  // ajv tells patterns apart by this text.
  const toString = (): string => pattern;
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text) => compiled.test(text), toString };
  } catch {
    return { test: () => true, toString };
  }
}

const OPTIONS: Options = {
  allErrors: true,
  strict: false,
  logger: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  inlineRefs: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  code: { regExp: Object.assign(linearRegExp, { code: 'linearRegExp' }), optimize: false },
};

function newAjv(dialect: Dialect): Ajv {
  if (dialect === '2020-12') return new Ajv2020(OPTIONS);
  return dialect === '2019-09' ? new Ajv2019(OPTIONS) : new Ajv(OPTIONS);
}

/** Rewrites draft-04 as draft-07, and drops what ajv reads in a way of its own. */
function adaptToAjv(schema: JsonObject, dialect: Dialect): void {
  if (dialect === 'draft-04') {
    if (typeof schema.id === 'string') schema.$id = schema.id;
    for (const [flag, bound] of [
      ['exclusiveMinimum', 'minimum'],
      ['exclusiveMaximum', 'maximum'],
    ] as const) {
      if (typeof schema[flag] === 'boolean') schema[flag] = schema[flag] ? schema[bound] : undefined;
    }
  }
  for (const keyword of ['$schema', '$async', 'id', 'nullable']) delete schema[keyword];
  if ((schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef) !== undefined) schema[STEP_KEYWORD] = true;
}

function toFaults(errors: ErrorObject[]): ValueFault[] {
  // A failed choice is one fault, not one for each of its branches. ajv lists those just before it.
  const faults: ValueFault[] = [];
  let choice: ErrorObject | undefined;
  for (const error of errors.toReversed()) {
    if (error.keyword === 'if' || (choice && isBranchOf(choice, error))) continue;
    choice = error.keyword === 'anyOf' || error.keyword === 'oneOf' ? error : undefined;
    const name: string | undefined =
      error.params.missingProperty ?? error.params.additionalProperty ?? error.params.unevaluatedProperty;
    const path = [...toPath(error.instancePath), ...(name === undefined ? [] : [name])];
    faults.push({ path, keyword: error.keyword, message: inPlainWords(error) });
  }
  return faults.reverse();
}

function isBranchOf(choice: ErrorObject, error: ErrorObject): boolean {
  return `${error.instancePath}/`.startsWith(`${choice.instancePath}/`);
}

function inPlainWords({ keyword, params, message = 'is not valid' }: ErrorObject): string {
  if (params.missingProperty !== undefined) return 'is missing';
  switch (keyword) {
    case 'type':
      return `must be ${typesInWords([params.type].flat())}`;
    case 'enum':
      return `must be ${choicesInWords(params.allowedValues)}`;
    case 'const':
      return `must be ${shown(params.allowedValue)}`;
    case 'additionalProperties':
    case 'unevaluatedProperties':
    case 'false schema':
      return 'is not allowed';
    case 'anyOf':
    case 'oneOf':
      return params.passingSchemas ? 'fits more than one of the choices' : 'fits none of the choices';
    default:
      return message.replace('NOT', 'not');
  }
}
