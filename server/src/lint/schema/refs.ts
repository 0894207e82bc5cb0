import { isObject, toPath, valueAt, type Json, type JsonObject } from '../../formats/json.ts';
import { schemaNodes, type SchemaNode } from '../schema-walk.ts';
import { perText } from '../text/per-text.ts';

const stepsOf = perText(toPath);

/** Stands for the address of a schema that has no `$id`. */
const NO_ADDRESS = 'schema:/root';

/**
 * What a reference points to inside `root`: by JSON pointer, anchor or embedded `$id`. Nothing is fetched.
 * `from` is the node that holds the reference, which matters only below an embedded `$id`.
 */
export function resolveRef(root: Json, ref: string, from?: SchemaNode): Json | undefined {
  if (!isObject(root)) return undefined;
  const hash = ref.indexOf('#');
  const address = hash < 0 ? ref : ref.slice(0, hash);
  const fragment = hash < 0 ? '' : percentDecoded(ref.slice(hash + 1));
  const isPointer = fragment === '' || fragment.startsWith('/');
  if (address === '' && isPointer) return valueAt(resourceOf(from)?.value ?? root, stepsOf(fragment));

  const base = from ? addressOf(from) : joined(NO_ADDRESS, idOf(root));
  const target = joined(base, address);
  const named = namedSchemas(root);
  return isPointer ? valueAt(named.get(target), toPath(fragment)) : named.get(`${target}#${fragment}`);
}

/** The schema at the end of a chain of `$ref`s, or undefined if the chain breaks or loops. */
export function followRefs(root: Json, schema: Json | undefined): Json | undefined {
  let seen: Set<Json> | undefined;
  while (isObject(schema) && typeof schema.$ref === 'string') {
    seen ??= new Set();
    if (seen.has(schema)) return undefined;
    seen.add(schema);
    schema = resolveRef(root, schema.$ref);
  }
  return schema;
}

/** One node for each loop of references and combinators that comes back to the same value. */
export function loopClosers(nodes: readonly SchemaNode[]): SchemaNode[] {
  const referring = new Map<JsonObject, SchemaNode>();
  for (const node of nodes) if (typeof node.schema.$ref === 'string') referring.set(node.schema, node);
  const closers = new Set<SchemaNode>();
  const isOpen = new Map<JsonObject, boolean>();
  // A depth-first search on a stack of its own: a chain of references may be longer than the call stack.
  const trail: { schema: JsonObject; next: JsonObject[]; lastRef: SchemaNode }[] = [];
  const enter = (schema: JsonObject, before: SchemaNode): void => {
    const own = referring.get(schema);
    isOpen.set(schema, true);
    trail.push({ schema, next: appliedInPlace(before.root.schema, schema, own), lastRef: own ?? before });
  };
  for (const [schema, node] of referring) {
    // A loop holds a reference that leads to more than plain keywords. Few do.
    if (isOpen.has(schema) || !leadsOn(resolveRef(node.root.schema, String(schema.$ref), node))) continue;
    enter(schema, node);
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const next = step.next.pop();
      if (!next) {
        isOpen.set(step.schema, false);
        trail.pop();
      } else if (isOpen.get(next)) closers.add(step.lastRef);
      else if (!isOpen.has(next)) enter(next, step.lastRef);
    }
  }
  return [...closers];
}

const IN_PLACE = new Set('$ref allOf anyOf oneOf not if then else dependentSchemas dependencies'.split(' '));

function leadsOn(schema: Json | undefined): boolean {
  if (isObject(schema)) for (const keyword in schema) if (IN_PLACE.has(keyword)) return true;
  return false;
}

/** The schemas that judge the very value that `schema` judges, rather than a part of it. */
export function appliedInPlace(root: Json, schema: JsonObject, from?: SchemaNode): JsonObject[] {
  const { $ref, allOf, anyOf, oneOf, not, then, dependentSchemas } = schema;
  const target = typeof $ref === 'string' ? resolveRef(root, $ref, from) : undefined;
  const dependents = [dependentSchemas, schema.dependencies].filter(isObject).flatMap(Object.values);
  return [target, allOf, anyOf, oneOf, not, schema.if, then, schema.else, dependents].flat().filter(isObject);
}

function percentDecoded(text: string): string {
  try {
    return text.includes('%') ? decodeURIComponent(text) : text;
  } catch {
    return text;
  }
}

function idOf({ $id, id }: JsonObject): string {
  const own = $id ?? id;
  return typeof own === 'string' ? own : '';
}

/** An address resolved against a base, without its fragment. */
function joined(base: string, reference: string): string {
  const [address = ''] = reference.split('#');
  if (address === '') return base;
  return URL.canParse(address, base) ? new URL(address, base).href : address;
}

function addressOf(node: SchemaNode): string {
  return joined(node.parent ? addressOf(node.parent) : NO_ADDRESS, idOf(node.schema));
}

function resourceOf(node: SchemaNode | undefined): SchemaNode | undefined {
  while (node && !(typeof node.schema.$id === 'string' && /^[^#]/.test(node.schema.$id))) node = node.parent;
  return node;
}

const namedByRoot = new WeakMap<JsonObject, Map<string, Json>>();

/** Schemas by address, and by address and anchor. */
function namedSchemas(root: JsonObject): Map<string, Json> {
  const known = namedByRoot.get(root);
  if (known) return known;
  const named = new Map<string, Json>();
  for (const node of schemaNodes('inputSchema', root)) {
    const { schema } = node;
    const id = idOf(schema);
    const anchors = [schema.$anchor, schema.$dynamicAnchor, id.split('#')[1]].filter(
      (anchor) => typeof anchor === 'string' && anchor,
    );
    if (node.parent && !id && anchors.length === 0) continue;
    const address = addressOf(node);
    if (!named.has(address)) named.set(address, schema);
    for (const anchor of anchors) named.set(`${address}#${anchor}`, schema);
  }
  namedByRoot.set(root, named);
  return named;
}

/** Whether a reference that does not resolve names another document. */
export function isRemote(ref: string): boolean {
  return /^[a-z][a-z\d+.-]*:|^[^#]*\.(?:json|ya?ml)(?:#|$)/i.test(ref);
}
