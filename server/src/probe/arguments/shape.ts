import { isObject, type Json, type JsonObject } from '../../formats/json.ts';
import { resolveRef } from '../../lint/schema/refs.ts';

const MAX_MERGED = 32;

/** One way to satisfy a schema: its references followed, `allOf` merged and one branch of each choice taken. */
export function shapeOf(root: Json, schema: Json | undefined): JsonObject {
  const parts = new Set(isObject(schema) ? [schema] : []);
  let shape: JsonObject = {};
  for (const part of parts) {
    const { $ref, allOf, anyOf, oneOf, ...own } = part;
    shape = {
      ...own,
      ...shape,
      properties: { ...propertiesOf(own), ...propertiesOf(shape) },
      required: [...new Set([...requiredOf(shape), ...requiredOf(own)])],
    };
    const target = typeof $ref === 'string' ? resolveRef(root, $ref) : undefined;
    for (const next of [target, allOf, firstBranch(anyOf), firstBranch(oneOf)].flat()) {
      if (isObject(next) && parts.size < MAX_MERGED) parts.add(next);
    }
  }
  return shape;
}

function firstBranch(branches: Json | undefined): Json | undefined {
  if (!Array.isArray(branches)) return undefined;
  return branches.find((branch) => isObject(branch) && branch.type !== 'null' && !branch.not);
}

export function propertiesOf({ properties }: JsonObject): JsonObject {
  return isObject(properties) ? properties : {};
}

export function requiredOf({ required }: JsonObject): string[] {
  return Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
}

export function typeOf(shape: JsonObject): string | undefined {
  const declared = [shape.type].flat().find((type) => typeof type === 'string' && type !== 'null');
  if (typeof declared === 'string') return declared;
  if (shape.items !== undefined) return 'array';
  return Object.keys(propertiesOf(shape)).length > 0 ? 'object' : undefined;
}

export function numberAt(shape: JsonObject, keyword: string): number | undefined {
  const value = shape[keyword];
  return typeof value === 'number' ? value : undefined;
}

export interface Parameter {
  name: string;
  shape: JsonObject;
  required: boolean;
}

/** The top-level properties of an input schema. */
export function parametersOf(schema: Json | undefined): Parameter[] {
  const shape = shapeOf(schema ?? null, schema);
  const required = requiredOf(shape);
  return Object.entries(propertiesOf(shape)).map(([name, property]) => ({
    name,
    shape: shapeOf(schema ?? null, property),
    required: required.includes(name),
  }));
}
