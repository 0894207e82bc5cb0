// What MCP demands of the entries of a catalog, as its official schemas state it.
import { isObject, member, valueAt, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import type { Fix, Problem } from '../rule.ts';
import { remove, renameTo, replaceWith, safe } from './fixes.ts';
import { misfits } from './misfit.ts';
import { fieldMeant, nearestField } from './slips.ts';
import { converted, typesOf } from './types.ts';
import { shown } from './wording.ts';
import { HINTS } from '../../formats/names.ts';

const string = { type: 'string' };
const boolean = { type: 'boolean' };
const anyObject = { type: 'object' };
const arrayOf = (items: Json): JsonObject => ({ type: 'array', items });
const object = (properties: JsonObject, ...required: string[]): JsonObject => ({
  type: 'object',
  properties,
  required,
});

const icon = object(
  { src: string, mimeType: string, sizes: arrayOf(string), theme: { enum: ['dark', 'light'] } },
  'src',
);
const named = { name: string, title: string, description: string };
const common = { ...named, icons: arrayOf(icon), _meta: anyObject };
const resourceFields = {
  ...common,
  mimeType: string,
  annotations: object({
    audience: arrayOf({ enum: ['user', 'assistant'] }),
    priority: { type: 'number', minimum: 0, maximum: 1 },
    lastModified: string,
  }),
};

const toolName = { type: 'string', minLength: 1 };

export const TOOL_SUMMARY = object({ ...named, name: toolName }, 'name');
export const TOOL = object(
  {
    ...common,
    name: toolName,
    inputSchema: anyObject,
    outputSchema: anyObject,
    annotations: object({ title: string, ...Object.fromEntries(HINTS.map((hint) => [hint, boolean])) }),
    execution: object({ taskSupport: { enum: ['forbidden', 'optional', 'required'] } }),
  },
  'name',
  'inputSchema',
);
export const RESOURCE = object({ ...resourceFields, uri: string, size: { type: 'integer' } }, 'name', 'uri');
export const RESOURCE_TEMPLATE = object({ ...resourceFields, uriTemplate: string }, 'name', 'uriTemplate');
export const PROMPT = object(
  { ...common, arguments: arrayOf(object({ ...named, required: boolean }, 'name')) },
  'name',
);

const REFUSED = 'Clients that check the list refuse all of it.';

/** Where an entry breaks its shape. `base` leads to the entry; `noun` says what it is. */
export function shapeProblems(entry: Json, shape: JsonObject, noun: string, base: Path = []): Problem[] {
  const problems = misfits(entry, shape).map(({ path, reason, schema }): Problem => {
    const value = valueAt(entry, path);
    const field = String(path.at(-1));
    const slip = value === undefined ? standIn(valueAt(entry, path.slice(0, -1)), field) : undefined;
    if (slip !== undefined) {
      const written = [...base, ...path.slice(0, -1), slip];
      return {
        path: written,
        anchor: 'key',
        message: `MCP calls this field ${shown(field)}, not ${shown(slip)}. ${REFUSED}`,
        cause: field,
        fixes: [renameTo(written, field)],
      };
    }
    const subject = path.length > 0 ? `The ${noun}'s ${shown(path.join('.'))}` : `A ${noun}`;
    const fault = value === undefined ? reason : `${reason}, not ${shown(value)}`;
    const isOptional = path.length > 0 && !isRequired(shape, path);
    return {
      path: [...base, ...path],
      message: `${subject} ${fault}. ${REFUSED}`,
      cause: path.filter((step) => typeof step === 'string').join('.'),
      fixes: value === undefined ? [] : valueFixes([...base, ...path], value, schema, isOptional),
    };
  });
  return problems.concat(iconProblems(entry, base));
}

function standIn(holder: Json | undefined, field: string): string | undefined {
  return Object.keys(holder ?? {}).find((key) => fieldMeant(key, [field]));
}

function isRequired(shape: JsonObject, path: Path): boolean {
  const holder = path
    .slice(0, -1)
    .reduce<Json | undefined>(
      (each, step) => valueAt(each, typeof step === 'number' ? ['items'] : ['properties', step]),
      shape,
    );
  const required = member(holder, 'required');
  return !Array.isArray(required) || required.includes(String(path.at(-1)));
}

function valueFixes(path: Path, value: Json, schema: JsonObject, isOptional: boolean): Fix[] {
  if (value === null) return isOptional ? [safe('Leave it out', remove(path))] : [];
  const choices = Array.isArray(schema.enum) ? schema.enum.map(String) : [];
  const meant =
    typeof value === 'string' && choices.length > 0
      ? nearestField(value, choices)
      : converted(value, typesOf(schema)[0] ?? '');
  if (meant === undefined || misfits(meant, schema).length > 0) return [];
  // An empty object is no usable schema.
  return path.at(-1) === 'inputSchema' && member(meant, 'type') !== 'object' ? [] : replaceWith(path, meant);
}

function iconProblems(entry: Json, base: Path): Problem[] {
  const icons = member(entry, 'icons');
  return (Array.isArray(icons) ? icons : []).flatMap((each, index) => {
    if (!isObject(each) || typeof each.src !== 'string' || isUri(each.src)) return [];
    return {
      path: [...base, 'icons', index, 'src'],
      message: `The icon's source ${shown(each.src)} is not a URI, so no client can load it.`,
      remedy: 'Give an https: or data: URI.',
      cause: 'icons.src',
    };
  });
}

export function isUri(text: string): boolean {
  return /^[a-z][a-z\d+.-]*:/i.test(text);
}

/** Each entry that repeats the `field` of an earlier one. */
export function repeats(entries: readonly Json[], field: string): { index: number; first: number }[] {
  const firsts = new Map<string, number>();
  const found = [];
  for (let index = 0; index < entries.length; index++) {
    const value = member(entries[index], field);
    if (typeof value !== 'string' || value === '') continue;
    const first = firsts.get(value);
    if (first === undefined) firsts.set(value, index);
    else found.push({ index, first });
  }
  return found;
}
