import { isObject, member, toPath, valueAt, type Json, type JsonObject } from '../json.ts';

/** Unions inside `allOf` multiply. */
const MOST_SHAPES = 300;
const MOST_STEPS = 3000;

export interface Option {
  value: Json;
  label: string;
}

/** One kind of input that a schema accepts. `schema` has its references followed and `allOf` merged. */
export type Shape = { schema: JsonObject } & (
  | { kind: 'string' | 'number' | 'integer' | 'array' | 'null' | 'json' }
  | { kind: 'choice'; options: Option[] }
  | { kind: 'object'; properties: JsonObject; required: string[] }
);

const listAt = (schema: JsonObject, key: string): Json[] => (Array.isArray(schema[key]) ? schema[key] : []);
const propertiesOf = ({ properties }: JsonObject): JsonObject => (isObject(properties) ? properties : {});

/** Every way to fill in a schema, and never none: what a form cannot draw is typed as JSON. */
export function shapesOf(root: Json | undefined, schema: Json | undefined): Shape[] {
  const shapes = branchesOf(root, schema).flatMap(shapesOfBranch);
  const choices = shapes.filter((shape) => shape.kind === 'choice');
  const [first] = choices;
  if (!first) return shapes.length > 0 ? shapes : [{ kind: 'json', schema: {} }];
  // A union of constants is one list to pick from.
  const merged = { ...first, options: choices.flatMap(({ options }) => options) };
  if (choices.length > 1) merged.schema = { ...(isObject(schema) ? schema : {}) };
  return shapes.flatMap((shape): Shape[] =>
    shape === first ? [merged] : shape.kind === 'choice' ? [] : [shape],
  );
}

function branchesOf(root: Json | undefined, start: Json | undefined): JsonObject[] {
  let steps = 0;
  const expand = (schema: Json | undefined, trail: Json[]): JsonObject[] => {
    if (!isObject(schema) || trail.includes(schema) || ++steps > MOST_STEPS) return [{}];
    // Zod writes `undefined` in a union so.
    if (isObject(schema.not) && Object.keys(schema.not).length === 0) return [];
    const { $ref, allOf: _all, anyOf: _any, oneOf: _one, ...own } = schema;
    const within = (part: Json | undefined): JsonObject[] => expand(part, [...trail, schema]);
    const factors = [
      ...(typeof $ref === 'string' ? [within(pointedAt(root, $ref))] : []),
      ...listAt(schema, 'allOf').map(within),
      ...[listAt(schema, 'anyOf'), listAt(schema, 'oneOf')]
        .filter((union) => union.length > 0)
        .map((union) => union.flatMap(within)),
    ];
    return factors.reduce(
      (sofar, factor) => sofar.flatMap((a) => factor.map((b) => both(a, b))).slice(0, MOST_SHAPES),
      [own],
    );
  };
  return expand(start, []);
}

function pointedAt(root: Json | undefined, ref: string): Json | undefined {
  if (!/^#(\/|$)/.test(ref)) return undefined;
  try {
    return valueAt(root, toPath(decodeURIComponent(ref)));
  } catch {
    return valueAt(root, toPath(ref));
  }
}

function both(outer: JsonObject, inner: JsonObject): JsonObject {
  const merged = { ...inner, ...outer };
  if (Array.isArray(outer.type) && inner.type) merged.type = inner.type;
  if (Object.hasOwn(inner, 'const') && inner.title) merged.title = inner.title;
  if (outer.required && inner.required) merged.required = [outer.required, inner.required].flat();
  if (!outer.properties || !inner.properties) return merged;
  const shared = Object.entries(propertiesOf(inner)).map(([name, property = {}]) => {
    const other = member(propertiesOf(outer), name);
    return [name, other === undefined ? property : { allOf: [other, property] }];
  });
  return { ...merged, properties: { ...propertiesOf(outer), ...Object.fromEntries(shared) } };
}

function shapesOfBranch(schema: JsonObject): Shape[] {
  const values = schema.const === undefined ? listAt(schema, 'enum') : [schema.const];
  if (values.length > 0) {
    const titles = schema.const === undefined ? listAt(schema, 'enumNames') : [schema.title];
    return [{ kind: 'choice', schema, options: values.map((value, at) => optionOf(value, titles[at])) }];
  }
  const implied = schema.properties ? 'object' : schema.items || schema.prefixItems ? 'array' : 'json';
  const types = [schema.type ?? implied, ...(schema.nullable === true ? ['null'] : [])].flat();
  return types.map((type): Shape => {
    if (type === 'boolean') return { kind: 'choice', schema, options: [optionOf(true), optionOf(false)] };
    if (type === 'object') {
      const required = listAt(schema, 'required').filter((name) => typeof name === 'string');
      return { kind: 'object', schema, properties: propertiesOf(schema), required };
    }
    const kind = (['string', 'number', 'integer', 'array', 'null'] as const).find((each) => each === type);
    return { kind: kind ?? 'json', schema };
  });
}

function optionOf(value: Json, title?: Json): Option {
  const spelt = typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
  return { value, label: typeof title === 'string' && title !== spelt ? `${title} (${spelt})` : spelt };
}

/** The schema of an object's member or an array's item. */
export function schemaInside({ schema }: Shape, key: string | number): Json | undefined {
  if (typeof key === 'string') return member(schema.properties, key) ?? schema.additionalProperties;
  if (Array.isArray(schema.items)) return schema.items[key] ?? schema.additionalItems;
  return listAt(schema, 'prefixItems')[key] ?? schema.items;
}
