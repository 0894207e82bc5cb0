import type { Json, JsonObject } from '../../formats/json.ts';
import { wordsOf } from '../../lint/text/words.ts';
import type { Tool } from '../../lint/tool.ts';
import { namesAddress } from '../arguments/samples.ts';
import { numberAt, parametersOf, typeOf, type Parameter } from '../arguments/shape.ts';
import { faultsOf } from '../arguments/validator.ts';
import type { Call } from './trial.ts';

const NONSENSE = 'zqxjkvwp';
const PAYLOAD_BYTES = 1_000_000;
const QUERY = /^(?:q|(?:\w+ )?(?:query|search|keywords?|terms?)(?: (?:text|string))?)$/;
const SEARCH_TEXT = /^(?:text|pattern|filter|name|title|contains|phrase|topic)$/;
const LIMIT =
  /^(?:limit|top k|(?:max|num|n) (?:results|items|count|rows|entries|records)|page size|per page)$/;

const phrase = (name: string): string => wordsOf(name).join(' ');
const parameters = (tool: Tool): Parameter[] => parametersOf(tool.fields.inputSchema);

/** Whether it returns any number of things, so that none is an answer too. */
export function isSearch(tool: Tool): boolean {
  return (
    /\b(?:search|find|list|query|filter|grep|browse)\b/.test(phrase(tool.name)) &&
    !/\bby\b/.test(phrase(tool.name))
  );
}

function limitParameter(tool: Tool): Parameter | undefined {
  return parameters(tool).find(
    ({ name, shape }) => LIMIT.test(phrase(name)) && /integer|number/.test(typeOf(shape) ?? ''),
  );
}

/** The valid arguments with one value changed, if the schema then says what it should. */
function varied(
  tool: Tool,
  valid: JsonObject,
  name: string,
  value: Json,
  isValid: boolean,
): JsonObject | undefined {
  const changed = { ...valid, [name]: value };
  const faults = faultsOf(tool.fields.inputSchema, changed);
  return faults && faults.some(({ path }) => path[0] === name) !== isValid ? changed : undefined;
}

const isFreeText = ({ name, shape }: Parameter): boolean =>
  typeOf(shape) === 'string' && !shape.enum && !shape.format && !namesAddress(name);

export function noMatchCall(tool: Tool, valid: JsonObject): Call | undefined {
  const texts = parameters(tool).filter(isFreeText);
  const query =
    texts.find(({ name }) => QUERY.test(phrase(name))) ??
    texts.find(({ name }) => isSearch(tool) && SEARCH_TEXT.test(phrase(name)));
  const args = query && varied(tool, valid, query.name, NONSENSE, true);
  return (
    args && {
      kind: 'no-match',
      arguments: args,
      parameter: query.name,
      how: 'with a query that matches nothing',
    }
  );
}

export function limitCall(tool: Tool, valid: JsonObject): Call | undefined {
  const limit = limitParameter(tool);
  const args =
    limit && varied(tool, valid, limit.name, Math.max(1, numberAt(limit.shape, 'minimum') ?? 1), true);
  return (
    args && { kind: 'limit', arguments: args, parameter: limit.name, how: `with its lowest "${limit.name}"` }
  );
}

export function missingCall(tool: Tool, valid: JsonObject): Call | undefined {
  // A required parameter with a default, or that may be null, is one that a server can do without.
  const needed = parameters(tool).find(
    ({ name, required, shape }) =>
      required && shape.default === undefined && !varied(tool, valid, name, null, true),
  );
  if (!needed) return undefined;
  const args = Object.fromEntries(Object.entries(valid).filter(([name]) => name !== needed.name));
  return {
    kind: 'missing',
    arguments: args,
    parameter: needed.name,
    how: `without its required argument "${needed.name}"`,
  };
}

/** The value is one that no SDK converts, as Python's does "1". */
export function wrongTypeCall(tool: Tool, valid: JsonObject): Call | undefined {
  const requiredFirst = parameters(tool).sort((a, b) => Number(b.required) - Number(a.required));
  for (const { name, shape } of requiredFirst) {
    const type = typeOf(shape);
    const value =
      type === 'string' ? { unexpected: true } : type === 'array' || type === 'object' ? 12345 : NONSENSE;
    const args = type && varied(tool, valid, name, value, false);
    if (args)
      return {
        kind: 'wrong-type',
        arguments: args,
        parameter: name,
        how: `with a value of the wrong type for "${name}"`,
      };
  }
  return undefined;
}

export function outOfRangeCall(tool: Tool, valid: JsonObject): Call | undefined {
  for (const { name, shape } of parameters(tool)) {
    // Below the least rather than above the most, which might be costly if the server obeys.
    const least = numberAt(shape, 'minimum');
    const value = shape.enum
      ? NONSENSE
      : least !== undefined && Number.isSafeInteger(least - 1)
        ? least - 1
        : undefined;
    const args = value !== undefined && varied(tool, valid, name, value, false);
    if (args) {
      const how = `with a value for "${name}" that is ${shape.enum ? 'not in its enum' : 'below its minimum'}`;
      return { kind: 'out-of-range', arguments: args, parameter: name, how };
    }
  }
  return undefined;
}

/** Hosts do leave the member out. It is a valid call where nothing is required. */
export function bareCall(tool: Tool, valid: JsonObject): Call {
  const missing = missingCall(tool, valid);
  return { kind: missing ? 'no-arguments' : 'bare', how: 'with no "arguments" at all' };
}

export function payloadCall(tool: Tool, valid: JsonObject): Call | undefined {
  const text = parameters(tool).find(isFreeText);
  if (!text) return undefined;
  const args = { ...valid, [text.name]: 'a'.repeat(PAYLOAD_BYTES) };
  return { kind: 'payload', arguments: args, parameter: text.name, how: `with a megabyte in "${text.name}"` };
}
