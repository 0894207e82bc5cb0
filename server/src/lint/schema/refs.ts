import { isObject, toPath, valueAt, type Json, type JsonObject } from '../../formats/json.ts';
import { schemaNodes, type SchemaNode } from '../schema-walk.ts';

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
  if (address === '' && isPointer) return valueAt(resourceOf(from)?.value ?? root, toPath(fragment));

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

/** Whether following references and combinators from `start` comes back to it on the same value. */
export function loopsInPlace(root: Json, start: JsonObject): boolean {
  const reached = new Set(appliedInPlace(root, start));
  for (const schema of reached) {
    if (schema === start) return true;
    for (const next of appliedInPlace(root, schema)) reached.add(next);
  }
  return false;
}

/** The schemas that judge the very value that `schema` judges, rather than a part of it. */
export function appliedInPlace(root: Json, schema: JsonObject): JsonObject[] {
  const { $ref, allOf, anyOf, oneOf, not, then, dependentSchemas } = schema;
  const target = typeof $ref === 'string' ? resolveRef(root, $ref) : undefined;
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
