// Turns one operation on the catalog into edits of the source, where the two plainly correspond.
import escapeRegExp from 'escape-string-regexp';
import type { Operation, TextEdit } from '../../formats/finding.ts';
import { member, toPath, toPointer, type Json } from '../../formats/json.ts';
import { addAnnotations } from './add-annotations.ts';
import { addDescription } from './add-description.ts';
import { plainKey } from './fields.ts';
import { contains, lastName, type List, type Node, type Place, type Rec } from './model.ts';
import { rewrite } from './rewrite.ts';
import type { Reach, SourceMap } from './source-map.ts';
import type { Spot } from './spot.ts';
import { after, appended, keyCode, removal, replacement, valueCode } from './syntax.ts';
import { agreement } from './wording.ts';

export interface Plan {
  edits: TextEdit[];
  /** The nodes and entries that change, which others may use too. */
  changed: Place[];
  /** The value in the catalog that they are the source of. */
  owner: string;
}

interface Draft {
  edits: (TextEdit | undefined)[];
  changed: Place[];
}

export function planOperation(map: SourceMap, operation: Operation): Plan | undefined {
  const reach = map.reach(operation.pointer);
  if (!reach) return undefined;
  const path = toPath(operation.pointer);
  const draft =
    operation.op !== 'set'
      ? restructure(reach, operation.op === 'rename' ? operation.to : undefined)
      : reach.rest.length > 0
        ? add(reach, operation.value)
        : set(map, reach, path.at(-1)!, operation.value);
  if (!draft?.edits.every((edit) => edit !== undefined)) return undefined;
  if (draft.changed.some(({ module }) => module.source.generated)) return undefined;
  return {
    edits: draft.edits,
    changed: draft.changed,
    owner: toPointer(path.slice(0, path.length - reach.rest.length)),
  };
}

/** The spot's literal, if it is the served object or array written out, with nothing between them. */
function writtenOut(spot: Spot | undefined): Rec | List | undefined {
  if (!spot) return undefined;
  const { node, served, values } = spot;
  const matches = (value: Node | undefined, json: Json | undefined): boolean => {
    const literal = value && values.resolve(value);
    return literal?.kind === 'atom' || literal?.kind === 'text' ? literal.value === json : json !== undefined;
  };
  if (node?.kind === 'list' && Array.isArray(served)) {
    return node.items.length === served.length &&
      node.items.every((item, index) => matches(item, served[index]))
      ? node
      : undefined;
  }
  if (node?.kind !== 'record' || node.form !== 'literal' || node.damaged) return undefined;
  // An empty record may as well be a zod shape, and a shape's entries are not the schema's keywords.
  if (
    spot.role === 'schema' &&
    (node.entries.length === 0 || !spot.holdsSettings(node)) &&
    Object.keys(served ?? {}).length > 0
  ) {
    return undefined;
  }
  return node.entries.every((entry) => matches(entry.value, member(served, values.keyOf(entry) ?? '')))
    ? node
    : undefined;
}

/** The record that has an item's members under the protocol's own names. */
function settingsOf(spot: Spot): Rec | undefined {
  const record = spot.parts
    .map(({ node }) => node)
    .find((node) => node.kind === 'record' && spot.holdsSettings(node));
  const isPlain = record?.kind === 'record' && record.form === 'literal' && record.module.language !== 'go';
  const isRegistration = isPlain && lastName(record.outer?.callee) === 'registerTool';
  return isPlain && (isRegistration || record.entries.some(({ name }) => name === 'inputSchema'))
    ? record
    : undefined;
}

function set(map: SourceMap, { spot, trail }: Reach, key: string, wanted: Json): Draft | undefined {
  const { node, served, found, wording } = spot;
  if (!node) return undefined;
  const isText = typeof wanted === 'string' && typeof served === 'string';
  const isName = key === 'name' && trail.length === 2;
  if (isText && (isName || /^(description|title|instructions)$/.test(key))) {
    if (agreement(wording, served) < (isName ? 2 : 1) || (isName && !isSpeltOnce(map, served)))
      return undefined;
    if (
      isName &&
      (node.kind !== 'text' || (trail[0]!.declaration!.name !== found.value && node !== found.value))
    )
      return undefined;
    const result = rewrite(node, wording, served, wanted);
    return result && { edits: result.edits, changed: result.literals };
  }
  // A constant may also steer the code, so only a value that is written in place is changed.
  const isOwnKey = found.entry
    ? plainKey(found.entry.name ?? '') === plainKey(key)
    : !!writtenOut(trail.at(-2));
  const isScalar = node.kind === 'atom' || node.kind === 'text';
  const isSame = isScalar ? node.value === served : writtenOut(spot) && isAllLiteral(node as Rec | List);
  const inCall = found.holder?.kind === 'call' && !found.holder.entries.includes(found.entry!);
  const needsType = typeof wanted === 'object' && (node.module.language === 'go' || inCall);
  if (node !== found.value || !isOwnKey || !isSame || needsType) return undefined;
  if (inCall && typeof wanted !== typeof served) return undefined;
  return { edits: [replacement(node, valueCode(node.module, wanted))], changed: [node] };
}

function isAllLiteral(node: Node): boolean {
  if (node.kind === 'list') return node.items.every(isAllLiteral);
  if (node.kind === 'record')
    return node.bases.length === 0 && node.entries.every(({ value }) => value && isAllLiteral(value));
  return node.kind === 'atom' || node.kind === 'text';
}

/** A name that stands elsewhere too, as in the `switch` that dispatches calls, would have to change there. */
function isSpeltOnce({ project }: SourceMap, name: string): boolean {
  const escaped = escapeRegExp(name);
  const spelling = new RegExp(`["'\`]${escaped}["'\`]|^\\s*${escaped}\\s*[:(]|\\bdef ${escaped}\\(`, 'gm');
  return (
    project.files.flatMap(({ generated, text }) => (generated ? [] : (text.match(spelling) ?? []))).length ===
    1
  );
}

function add({ spot, rest }: Reach, value: Json): Draft | undefined {
  const [key, ...deeper] = rest as [string, ...string[]];
  if (member(spot.served, key) !== undefined) return undefined;
  if (
    key === 'description' &&
    deeper.length === 0 &&
    typeof value === 'string' &&
    spot.role !== 'properties'
  ) {
    const addition = addDescription(spot, value);
    return addition && { edits: addition.edits, changed: [addition.changed] };
  }
  const nested = deeper.reduceRight<Json>(
    (inner, step) => (step === '-' ? [inner] : { [step]: inner }),
    value,
  );
  if (key === 'annotations' && spot.declaration && spot.declaration.site.module.language !== 'javascript') {
    const addition = addAnnotations(spot.declaration, nested);
    if (addition) return addition;
  }
  const { node } = spot;
  if (
    node?.kind === 'call' &&
    node.module.language === 'python' &&
    lastName(node.callee) === 'ToolAnnotations'
  ) {
    return { edits: [appended(node, `${key}=${valueCode(node.module, nested)}`)], changed: [node] };
  }
  // The SDK wants a zod shape as `inputSchema`, so only plain members are added to a registration.
  const target = spot.declaration
    ? /^(annotations|title)$/.test(key)
      ? settingsOf(spot)
      : undefined
    : writtenOut(spot);
  if (!target || target.module.language === 'go') return undefined;
  const code = valueCode(target.module, nested);
  if (target.kind === 'record')
    return { edits: [appended(target, `${keyCode(target.module, key)}: ${code}`)], changed: [target] };
  const last = target.items.at(-1);
  if (key !== '-') return undefined;
  return { edits: [last ? after(last, code) : replacement(target, `[${code}]`)], changed: [target] };
}

/** Removes a member, or renames it. A parameter is left alone, as the handler reads it by its name. */
function restructure({ spot, trail, rest }: Reach, newKey: string | undefined): Draft | undefined {
  const parent = trail.at(-2);
  if (rest.length > 0 || !parent || parent.role === 'properties') return undefined;
  const target = parent.declaration ? settingsOf(parent) : writtenOut(parent);
  const { entry, value } = spot.found;
  const item = entry ?? value;
  if (!target || !item || !contains(target, item)) return undefined;
  if (newKey === undefined) return { edits: [removal(item)], changed: [item] };
  if (!entry || entry.key === entry.value || entry.name === undefined) return undefined;
  if (entry.module.language === 'go' && entry.key.kind !== 'text') return undefined;
  return { edits: [replacement(entry.key, keyCode(entry.module, newKey))], changed: [entry] };
}
