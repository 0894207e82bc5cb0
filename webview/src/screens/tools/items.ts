import type { Catalog } from '../../../../server/src/formats/catalog.ts';
import type { ShownCatalog } from '../../../../server/src/formats/inspector/shell.ts';
import { keyOf } from '../../../../server/src/formats/inspector/tools.ts';
import { isObject, member, type Json, type JsonObject } from '../../../../server/src/formats/json.ts';
import type { ItemKind, ItemName } from '../../../../server/src/formats/session.ts';
import { variablesOf } from '../../../../server/src/formats/uri-template.ts';

export const KINDS = {
  tool: { list: 'tools', id: 'name', icon: 'tools', verb: 'Call' },
  resource: { list: 'resources', id: 'uri', icon: 'file', verb: 'Read' },
  template: { list: 'resourceTemplates', id: 'uriTemplate', icon: 'files', verb: 'Read' },
  prompt: { list: 'prompts', id: 'name', icon: 'comment', verb: 'Get' },
} as const satisfies Record<ItemKind, { list: keyof Catalog; [word: string]: string }>;

export interface Item extends ItemName {
  key: string;
  label: string;
  description: string;
  /** As the server listed it. */
  entry: JsonObject;
  tokens?: number;
  /** In lower case, for the search. */
  names: string;
  words: string;
}

export const stringAt = (value: Json | undefined, key: string): string | undefined => {
  const found = member(value, key);
  return typeof found === 'string' ? found : undefined;
};

/** An entry with no name cannot be asked for, and the first of a name is the one that a call reaches. */
export function itemsOf({ catalog, tokens }: ShownCatalog): Item[] {
  const items = new Map<string, Item>();
  for (const kind of Object.keys(KINDS) as ItemKind[]) {
    for (const [at, entry] of (catalog[KINDS[kind].list] ?? []).entries()) {
      const name = stringAt(entry, KINDS[kind].id);
      if (name === undefined || !isObject(entry) || items.has(keyOf({ kind, name }))) continue;
      const item = itemOf({ kind, name }, entry);
      items.set(item.key, kind === 'tool' ? { ...item, tokens: tokens[at] } : item);
    }
  }
  return [...items.values()];
}

export function itemOf({ kind, name }: ItemName, entry: JsonObject): Item {
  const label = stringAt(entry, 'name') || name;
  const description = stringAt(entry, 'description') ?? '';
  const parameters = member(entry.inputSchema, 'properties');
  const names = [name, label, stringAt(entry, 'title')].join(' ').toLowerCase();
  const words = [names, kind, description, ...Object.keys(isObject(parameters) ? parameters : {})]
    .join(' ')
    .toLowerCase();
  return { kind, name, key: keyOf({ kind, name }), label, description, entry, names, words };
}

/** Those that hold every word. Matches in a name come first. */
export function search(items: Item[], query: string): Item[] {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (terms.length === 0) return items;
  const rank = ({ names }: Item): number =>
    names.startsWith(`${terms[0]} `) ? 0 : terms.every((term) => names.includes(term)) ? 1 : 2;
  return items
    .filter(({ words }) => terms.every((term) => words.includes(term)))
    .sort((a, b) => rank(a) - rank(b));
}

/** A prompt's arguments and a template's variables are all strings. */
export function schemaOf({ kind, name, entry }: Item): Json {
  if (kind === 'tool')
    return isObject(entry.inputSchema) ? { type: 'object', ...entry.inputSchema } : { type: 'object' };
  const listed = kind === 'template' ? variablesOf(name) : kind === 'prompt' ? entry.arguments : [];
  const named = (Array.isArray(listed) ? listed : []).filter((each) =>
    stringAt(each, 'name'),
  ) as JsonObject[];
  return {
    type: 'object',
    properties: Object.fromEntries(
      named.map((each) => [each.name, { type: 'string', description: each.description }]),
    ),
    required: named.filter((each) => each.required === true).map((each) => String(each.name)),
  };
}
