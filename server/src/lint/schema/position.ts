import { isObject, type Json, type JsonObject } from '../../formats/json.ts';
import type { SchemaNode } from '../schema-walk.ts';
import { KEYWORDS } from './keywords.ts';
import { isTypeName } from './types.ts';

const CONDITIONS = new Set(['not', 'if', 'then', 'else', 'dependentSchemas', 'dependencies']);
const BRANCHES = new Set(['allOf', 'anyOf', 'oneOf']);

/** Whether the node, or one around it, tests or narrows a value that is declared elsewhere. */
export function isInCondition(node: SchemaNode): boolean {
  return node.parent !== undefined && (CONDITIONS.has(node.keyword ?? '') || isInCondition(node.parent));
}

/** The outermost schema that judges the same value as this one. */
export function ownerOf(node: SchemaNode): SchemaNode {
  const { parent, keyword = '' } = node;
  return parent && (BRANCHES.has(keyword) || CONDITIONS.has(keyword)) ? ownerOf(parent) : node;
}

/** Whether the schema leaves the shape of its value to other schemas. */
export function delegates({ $ref, $dynamicRef, $recursiveRef, anyOf, oneOf, allOf }: JsonObject): boolean {
  return ($ref ?? $dynamicRef ?? $recursiveRef ?? anyOf ?? oneOf ?? allOf) !== undefined;
}

/** Members that no vocabulary knows and that vendors mark as their own. */
export function isExtension(key: string): boolean {
  return /^(?:x-|_|~|@)|[/:]/i.test(key);
}

const KNOWN_EXTRAS = new Set([
  'example',
  'discriminator',
  'xml',
  'externalDocs',
  'errorMessage',
  'components',
]);

/** Whether a member of an object schema looks like a parameter, though it stands outside `properties`. */
export function isStrayParameter(schema: JsonObject, key: string): boolean {
  const value = schema[key];
  if (!looksLikeSchema(value) || isExtension(key) || KNOWN_EXTRAS.has(key)) return false;
  // A parameter may share its name with a keyword that never holds an object.
  return !KEYWORDS.get(key)?.accepts(value, '2020-12');
}

export function looksLikeSchema(value: Json | undefined): value is JsonObject {
  return isObject(value) && (isTypeName(value.type) || Array.isArray(value.enum) || delegates(value));
}

/** Whether a schema that declares no properties shows that it should: declaring none would hide that. */
export function hasLostProperties(schema: JsonObject): boolean {
  const { required } = schema;
  if (Array.isArray(required) && required.length > 0) return true;
  return Object.keys(schema).some((key) => isStrayParameter(schema, key));
}
