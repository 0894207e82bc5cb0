import { parseTemplate } from 'url-template';
import type { Json, JsonObject } from './json.ts';

/** The names in an RFC 6570 template. Those of a query or a parameter may be left out. */
export function variablesOf(template: string): { name: string; required: boolean }[] {
  const found = [...template.matchAll(/\{([+#./;?&]?)([^{}]+)\}/g)].flatMap(([, operator = '', names = '']) =>
    names
      .split(',')
      .map((name) => ({ name: name.replace(/\*$|:\d+$/, ''), required: !/[;?&#]/.test(operator) })),
  );
  return [...new Map(found.map((variable) => [variable.name, variable])).values()];
}

/** Half a surrogate pair cannot be written in a URI. */
const spelt = (value: Json): string =>
  (typeof value === 'string' ? value : JSON.stringify(value)).replace(/\p{Cs}/gu, '\ufffd');

export function expandTemplate(template: string, values: JsonObject): string {
  const set = Object.entries(values).flatMap(([name, value = null]) =>
    value === null ? [] : [[name, Array.isArray(value) ? value.map(spelt) : spelt(value)]],
  );
  // With no prototype, since a variable may be called `constructor`.
  return parseTemplate(spelt(template)).expand(Object.assign(Object.create(null), Object.fromEntries(set)));
}
