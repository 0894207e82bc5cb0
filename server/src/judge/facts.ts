import { InputError } from '../formats/errors.ts';
import { isObject, member, valueAt, type Json, type JsonObject } from '../formats/json.ts';
import { listOf } from '../formats/words.ts';
import { isMatcher } from './match.ts';
import { asText } from './text.ts';

/** With a second dollar sign, it is the text itself. */
export const FACT = /\$(\$?)\{([\w.:-]+)\}/g;
const ONE_FACT = /^\$\{([\w.:-]+)\}$/;
/** Their keys are arguments' names, even one that is called "pattern". */
const BY_NAME = new Set(['arguments', 'optional_arguments']);

function factOf(name: string, facts: JsonObject): Json {
  const fact = member(facts, name) ?? valueAt(facts, name.split('.'));
  if (fact !== undefined) return fact;
  const known = listOf(Object.keys(facts), 8);
  throw new InputError(
    `\${${name}} is no fact of the fixture, which has ${known || 'none'}. For the text itself, write $\${${name}}.`,
  );
}

/** Puts each fact in for its `${NAME}`. An unknown one is an `InputError`. */
export function fillText(text: string, facts: JsonObject, quote: (fact: string) => string = String): string {
  return text.replace(FACT, (whole, escaped: string, name: string) =>
    escaped ? whole.slice(1) : quote(asText(factOf(name, facts))),
  );
}

/** Likewise throughout a value. A string that is one `${NAME}` takes the fact's type. */
export function fillFacts<T>(value: T, facts: JsonObject): T {
  return fill(value as Json, facts, false) as T;
}

function fill(value: Json | undefined, facts: JsonObject, byName: boolean): Json | undefined {
  if (typeof value === 'string') {
    const name = ONE_FACT.exec(value)?.[1];
    return name === undefined ? fillText(value, facts) : factOf(name, facts);
  }
  if (Array.isArray(value)) return value.map((item) => fill(item, facts, false)!);
  if (!isObject(value)) return value;
  const pattern = !byName && isMatcher(value) ? value.pattern : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      key === 'pattern' && pattern !== undefined
        ? fillText(pattern, facts, (fact) => fact.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
        : fill(item, facts, BY_NAME.has(key)),
    ]),
  );
}
