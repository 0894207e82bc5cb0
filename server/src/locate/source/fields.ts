// The members of a value, however the source spells them: keys, keyword arguments, chained calls, options.
import { lastName, type Call, type Entry, type Node, type Rec, type Site } from './model.ts';
import { isOption, type Part, type Values } from './values.ts';
import { hasText, wordingOf } from './wording.ts';

export interface Field {
  entry: Entry;
  holder: Site;
  level: number;
}

/** Other spellings of a member, in the form that `plainKey` gives. */
const SYNONYMS: Record<string, readonly string[]> = {
  description: ['describe', 'desc', 'tooldescription'],
  inputschema: ['parameters', 'schema', 'argsschema', 'paramsschema', 'params', 'input', 'args', 'arguments'],
  arguments: ['argsschema', 'args', 'schema'],
  outputschema: ['output'],
  annotations: ['tool'],
  minimum: ['min', 'gte', 'ge', 'nonnegative'],
  maximum: ['max', 'lte', 'le'],
  exclusiveminimum: ['gt', 'positive'],
  exclusivemaximum: ['lt'],
  minlength: ['min', 'length', 'nonempty'],
  maxlength: ['max', 'length'],
  minitems: ['min', 'minlength', 'nonempty'],
  maxitems: ['max', 'maxlength'],
  pattern: ['regex'],
  format: ['url', 'email', 'uuid', 'datetime'],
  enum: ['nativeenum'],
  default: ['defaultstring', 'defaultnumber', 'defaultbool', 'defaultarray', 'prefault'],
  additionalproperties: ['strict', 'passthrough', 'catchall', 'loose'],
};
const MIRROR_KEY = /^(properties|anyof|oneof|allof|enum|required|type|description|ref)$/;
const PROPERTY_OPTION = /^With(String|Number|Integer|Boolean|Array|Object|Any|Argument)$/;

const plainKeys = new Map<string, string>();

/** `inputSchema`, `input_schema` and `WithInputSchema` are one key. */
export function plainKey(key: string): string {
  let plain = plainKeys.get(key);
  if (plain === undefined) {
    plain = key.replace(/^With(?=[A-Z])|Annotation$|[^\p{L}\p{N}]/gu, '').toLowerCase();
    plainKeys.set(key, plain);
  }
  return plain;
}

/** A call as the member that it sets: `.describe(text)` or `WithDescription(text)`. */
function callAsEntry(call: Call, name: string, key: Node, value: Node | undefined): Entry {
  return { module: call.module, start: call.start, end: call.end, name, key, value };
}

function calleeWord({ callee }: Call): Node {
  return {
    kind: 'unknown',
    module: callee.module,
    start: callee.end - lastName(callee).length,
    end: callee.end,
  };
}

/** A JSON Schema written out, as opposed to a map from parameter names to schemas. */
export function isMirror(record: Rec, values: Values): boolean {
  if (record.form === 'type') return false;
  return record.entries.some((entry) => {
    const key = plainKey(values.keyOf(entry) ?? '');
    const value = MIRROR_KEY.test(key) && entry.value && values.resolve(entry.value);
    if (!value) return false;
    if (key === 'properties') return value.kind === 'record' && !isMirror(value, values);
    if (/^(anyof|oneof|allof|enum|required)$/.test(key)) return value.kind === 'list';
    if (key === 'type' && value.kind === 'list') return true;
    return hasText(wordingOf(value, values));
  });
}

/** The members called `key`: those spelt just so, then the rest. Only records that pass `admits` count. */
export function fieldsNamed(
  parts: readonly Part[],
  key: string,
  values: Values,
  admits: (record: Rec) => boolean,
): Field[] {
  const wanted = plainKey(key);
  const synonyms = Object.hasOwn(SYNONYMS, wanted) ? SYNONYMS[wanted]! : [];
  const ranked: Field[][] = [[], [], []];
  for (const { node, level } of parts) {
    if (node.kind !== 'call' && (node.kind !== 'record' || !admits(node))) continue;
    const entries = node.kind === 'call' ? [...node.entries, ...settingOf(node)] : node.entries;
    for (const entry of entries) {
      const name = values.keyOf(entry);
      if (name === undefined) continue;
      const plain = plainKey(name);
      const isSynonym = synonyms.includes(plain);
      // A synonym in a call is as good as the word itself: there the outermost call counts.
      const rank = name === key ? 0 : plain === wanted ? 1 : isSynonym ? 2 : -1;
      if (rank >= 0) ranked[node.kind === 'call' ? 0 : rank]!.push({ entry, holder: node, level });
    }
  }
  return ranked.flat();
}

function settingOf(call: Call): Entry[] {
  const name = lastName(call.callee);
  const isSetting = call.callee.kind === 'member' && !/^tool$/i.test(name) && !PROPERTY_OPTION.test(name);
  if (!isSetting && !isOption(call)) return [];
  return [callAsEntry(call, name, calleeWord(call), call.args[0])];
}

/** What may declare a property: the entries of shapes, classes and functions, and named options. */
export function propertiesOf(
  parts: readonly Part[],
  values: Values,
  inProperties: boolean,
): Map<string, Field[]> {
  const found = new Map<string, Field[]>();
  const add = (name: string | undefined, field: Field): void => {
    if (name !== undefined) found.set(name, [...(found.get(name) ?? []), field]);
  };
  for (const { node, level } of parts.toSorted((a, b) => a.level - b.level)) {
    if (node.kind === 'function' || (node.kind === 'record' && (inProperties || !isMirror(node, values)))) {
      for (const entry of node.entries) {
        if (entry.value?.kind === 'function') continue;
        add(aliasOf(entry, values) ?? values.keyOf(entry), { entry, holder: node, level });
      }
    } else if (node.kind === 'call' && node.args[0] && PROPERTY_OPTION.test(lastName(node.callee))) {
      const key = values.resolve(node.args[0]);
      const options: Node = {
        kind: 'list',
        module: node.module,
        start: node.start,
        end: node.end,
        items: node.args.slice(1),
      };
      if (key.kind !== 'text') continue;
      add(key.value, { entry: callAsEntry(node, key.value, node.args[0], options), holder: node, level });
    }
  }
  return found;
}

/** Pydantic's `Field(alias=…)`. */
function aliasOf({ module, value, type }: Entry, values: Values): string | undefined {
  if (module.language !== 'python') return undefined;
  const calls = [value, ...(type?.kind === 'call' ? type.args : [])].filter((node) => node?.kind === 'call');
  const alias = calls
    .flatMap(({ entries }) => entries)
    .find(({ name }) => /^(validation_)?alias$/.test(name!));
  const text = alias?.value && values.resolve(alias.value);
  return text?.kind === 'text' ? text.value : undefined;
}
