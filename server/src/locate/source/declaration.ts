// Reads a call, record or function as the declaration of a tool, prompt or resource.
import { plainKey } from './fields.ts';
import { lastName, type Call, type Func, type Module, type Node, type Rec, type Site } from './model.ts';
import type { Values } from './values.ts';

export type ItemKind = 'tool' | 'prompt' | 'resource';

export interface Declaration {
  site: Site;
  /** The name as it is written here, which may be a constant's. */
  name: Node;
  /** Set where the name is a function's or a key's own, not a string. */
  bareName?: string;
  /** What holds the settings: the site, its decorators, the records among its arguments. */
  holders: Node[];
  /** The arguments after the name. */
  args: Node[];
  /** The function whose parameters and docstring may be served. */
  func?: Func;
  /** What the words around it say that it declares. */
  kind?: ItemKind;
}

const NAME_KEY = /^((tool|prompt|resource)(name)?|name|id|alias|method|operationid|uri|uritemplate)$/;
const USES_ITEM =
  /^_*(call|get|read|remove|delete|has|is|find|list|run|exec|invoke|handle|disable|enable|should|log|track)/i;
const MOST_ARGUMENTS_BEFORE_NAME = 2;

function kindOfWord(word: string): ItemKind | undefined {
  if (USES_ITEM.test(word)) return undefined;
  return (['resource', 'prompt', 'tool'] as const).find((kind) => word.toLowerCase().includes(kind));
}

/** Also of `tool(…)(handler)` and of a bare `@tool`. */
function kindOfCall(node: Node | undefined): ItemKind | undefined {
  return node?.kind === 'call' ? kindOfCall(node.callee) : kindOfWord(lastName(node));
}

/** Every reading of the module's sites. Most are no declaration at all: the catalog tells which are. */
export function declarationsIn(module: Module, values: Values): Declaration[] {
  return module.sites.flatMap((site) => {
    if (site.kind === 'function') return fromFunction(site);
    if (site.damaged) return [];
    return site.kind === 'call' ? fromCall(site, values) : fromRecord(site, values);
  });
}

function namesOf({ entries }: Call | Rec): Node[] {
  return entries.flatMap(({ name, value }) =>
    value && name && NAME_KEY.test(plainKey(name)) ? [value] : [],
  );
}

function fromFunction(func: Func): Declaration[] {
  const decorator = func.decorators.find(kindOfCall);
  const isRenamed =
    decorator?.kind === 'call' &&
    (decorator.entries.some(({ name }) => name === 'name') ||
      (kindOfCall(decorator) !== 'resource' && decorator.args[0]?.kind === 'text'));
  if (!func.name || isRenamed || (!decorator && !func.doc)) return [];
  const { name } = func;
  const holders = decorator ? [decorator] : func.decorators;
  return [{ site: func, name, bareName: name.name, holders, args: [], func, kind: kindOfCall(decorator) }];
}

function fromCall(call: Call, values: Values): Declaration[] {
  const kind = kindOfCall(call) ?? (call.module.language === 'go' ? kindOfCall(call.outer) : undefined);
  const named = namesOf(call);
  if (!kind && named.length === 0 && call.args.length < 2) return [];
  // Following every argument of every call would parse the whole workspace.
  const positional = call.args
    .slice(0, MOST_ARGUMENTS_BEFORE_NAME + 1)
    .filter((arg) => /^(text|join|name)$/.test(arg.kind) || (kind && /^(member|call)$/.test(arg.kind)));
  if (named.length + positional.length === 0) return [];
  const func = call.decorates ?? (kind || named.length > 0 ? handlerOf(call, values) : undefined);
  const shared = { site: call, holders: [call], func, kind };
  const readings: Declaration[] = named.map((name) => ({ ...shared, name, args: call.args }));
  if (named.length > 0 && kind !== 'resource') return readings;
  for (const name of positional) {
    const target = values.resolve(name);
    if (target.kind === 'record' || target.kind === 'import') continue;
    const bareName = target.kind === 'function' && target === func && kind ? func.name?.name : undefined;
    const isNamedBefore = call.callee.kind === 'call' && namesOf(call.callee).length > 0;
    if (target.kind === 'function' && (!bareName || isNamedBefore)) continue;
    readings.push({ ...shared, name, bareName, args: call.args.slice(call.args.indexOf(name) + 1) });
  }
  return readings;
}

/** In JavaScript a handler's parameters say nothing of the schema. */
function handlerOf(call: Call, values: Values): Func | undefined {
  if (call.module.language === 'javascript') return undefined;
  const handlers = call.entries.filter(({ name }) => /^(fn|func|function|handler)$/.test(name!));
  const later =
    call.outer && (call.outer.callee === call || call.module.language === 'go') ? call.outer.args : [];
  return firstFunction([...call.args, ...handlers.map(({ value }) => value!), ...later], values);
}

function firstFunction(nodes: readonly Node[], values: Values): Func | undefined {
  for (const node of nodes) {
    // In Go, a handler is often made by a function or wrapped by one.
    const parts = node.module.language === 'go' ? values.parts([node]) : [{ node: values.resolve(node) }];
    for (const { node: part } of parts) if (part.kind === 'function') return part;
  }
  return undefined;
}

function fromRecord(record: Rec, values: Values): Declaration[] {
  const { outer } = record;
  const kind =
    kindOfWord(record.name?.name ?? '') ?? kindOfCall(outer) ?? record.bases.map(kindOfCall).find(Boolean);
  const readings = namesOf(record).map((name): Declaration => {
    const call = record.module.language === 'go' && kind ? registrationOf(record, values) : undefined;
    const handlers = call?.args.filter((arg) => values.resolve(arg) !== record) ?? [];
    const func = outer?.decorates ?? firstFunction(handlers, values);
    return { site: record, name, holders: [record], args: [], func, kind };
  });
  // A table of tools by name.
  for (const { key, name, value } of record.form === 'literal' ? record.entries : []) {
    if (value?.kind !== 'record' && value?.kind !== 'call') continue;
    if (value.damaged || namesOf(value).length > 0) continue;
    const args = value.kind === 'call' ? value.args : [];
    const bareName = key.kind === 'text' ? undefined : name;
    readings.push({ site: value, name: key, bareName, holders: [value], args, kind: kindOfCall(value) });
  }
  return readings;
}

/** The Go call that pairs a tool with its handler. */
function registrationOf(record: Rec, values: Values): Call | undefined {
  return (
    record.outer ??
    record.module.sites.find(
      (site): site is Call =>
        site.kind === 'call' && !!kindOfCall(site) && site.args.some((arg) => values.resolve(arg) === record),
    )
  );
}
