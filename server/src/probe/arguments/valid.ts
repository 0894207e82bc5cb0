// Loads ajv: import this file dynamically.
import { isObject, member, type Json, type JsonObject } from '../../formats/json.ts';
import type { KnownValues } from './known-values.ts';
import { aimsAtHost, examplesInProse, numberSample, stringSamples } from './samples.ts';
import { numberAt, propertiesOf, requiredOf, shapeOf, typeOf } from './shape.ts';
import { faultsOf } from './validator.ts';

export interface ArgumentHints {
  /** The tool's name, which says what a bare "id" is of. */
  tool?: string;
  known?: KnownValues;
}

export interface ValidArguments {
  value: JsonObject;
  /** Parameters whose values fit the schema but may still mean nothing to the server. */
  guessed: string[];
  /** Those of them that no earlier result and no `examples` gave. */
  unseen: string[];
}

type Origin = 'declared' | 'seen' | 'invented';
type Candidate = [Json | undefined, Origin];

const MAX_VALUES = 500;
const MAX_DEPTH = 8;

/**
 * The required arguments, the same on every run, or undefined if we cannot satisfy the schema.
 * No value names a real host.
 */
export function validArguments(
  schema: Json | undefined,
  hints: ArgumentHints = {},
): ValidArguments | undefined {
  const builder = new Builder(schema ?? null, hints);
  const value = builder.object(shapeOf(schema ?? null, schema), []);
  if (!value || faultsOf(schema, value)?.length) return undefined;
  return { value, guessed: [...builder.guessed], unseen: [...builder.unseen] };
}

class Builder {
  readonly guessed = new Set<string>();
  readonly unseen = new Set<string>();
  private values = 0;

  constructor(
    private readonly root: Json,
    private readonly hints: ArgumentHints,
  ) {}

  object(shape: JsonObject, path: string[]): JsonObject | undefined {
    const properties = propertiesOf(shape);
    const names = new Set(requiredOf(shape));
    for (const name of Object.keys(properties)) {
      if (names.size < (numberAt(shape, 'minProperties') ?? 0)) names.add(name);
    }
    const entries = [...names].map((name) => [name, this.value(member(properties, name), [...path, name])]);
    return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
  }

  /** `nth` picks another value for each item of a list that allows no repeats. */
  private value(schema: Json | undefined, path: string[], nth = 0): Json | undefined {
    if (path.length > MAX_DEPTH || ++this.values > MAX_VALUES) return undefined;
    const shape = shapeOf(this.root, schema);
    const [parameter = ''] = path;
    const passed = new Set<Json>();
    for (const [value, origin] of this.candidates(shape, path)) {
      if (value === undefined || !fits(shape, value) || aimsAtHost(value, path.at(-1) ?? '', shape)) continue;
      if (passed.add(value).size <= nth) continue;
      if (origin !== 'declared') this.guessed.add(parameter);
      if (origin === 'invented') this.unseen.add(parameter);
      return value;
    }
    return undefined;
  }

  private *candidates(shape: JsonObject, path: string[]): Generator<Candidate> {
    const name = path.at(-1) ?? '';
    const type = typeOf(shape) ?? 'string';
    if (shape.const !== undefined) return yield [shape.const, 'declared'];
    if (shape.default !== null && shape.default !== '') yield [shape.default, 'declared'];
    if (Array.isArray(shape.enum)) {
      for (const value of shape.enum) if (value !== null) yield [value, 'declared'];
      return;
    }
    for (const value of [shape.examples, [shape.example]].filter(Array.isArray).flat()) yield [value, 'seen'];

    if (type === 'boolean') yield [false, 'declared'];
    else if (type === 'object') yield [this.object(shape, path), 'seen'];
    else if (type === 'array') yield* this.lists(shape, path);
    else {
      const { known, tool } = this.hints;
      const typed = (value: string | number): Json => (type === 'string' ? String(value) : Number(value));
      const ids = shape.pattern === undefined ? [] : (known?.ids() ?? []);
      for (const value of [...(known?.valuesFor(name, tool) ?? []), ...ids]) yield [typed(value), 'seen'];
      for (const value of examplesInProse(shape.description)) yield [typed(value), 'invented'];
      const madeUp =
        type === 'string' ? stringSamples(name, shape) : [numberSample(name, shape, type === 'integer')];
      for (const value of madeUp) yield [value, 'invented'];
    }
  }

  /** One item where none would do, since an empty list exercises nothing. */
  private *lists(shape: JsonObject, path: string[]): Generator<Candidate> {
    const leading = [shape.prefixItems, shape.items].find(Array.isArray) ?? [];
    const wanted = Math.max(numberAt(shape, 'minItems') ?? 1, leading.length, 1);
    const items = Array.from({ length: Math.min(wanted, MAX_VALUES) }, (_, index) =>
      this.value(leading[index] ?? shape.items, [...path, path.at(-1) ?? ''], shape.uniqueItems ? index : 0),
    );
    if (items.every((item) => item !== undefined)) yield [items, 'declared'];
    yield [[], 'invented'];
  }
}

/** Sorts out candidates by the plain keywords; the whole schema judges the outcome. */
function fits(shape: JsonObject, value: Json): boolean {
  const within = (size: number, least: string, most: string): boolean =>
    size >= (numberAt(shape, least) ?? -Infinity) && size <= (numberAt(shape, most) ?? Infinity);
  const type = typeOf(shape);
  if (Array.isArray(shape.enum) && typeof value !== 'object' && !shape.enum.includes(value)) return false;
  if (Array.isArray(value))
    return (type ?? 'array') === 'array' && within(value.length, 'minItems', 'maxItems');
  if (isObject(value)) return (type ?? 'object') === 'object';
  if (typeof value === 'number') {
    const isOfType = type === 'integer' ? Number.isInteger(value) : (type ?? 'number') === 'number';
    return isOfType && Number.isFinite(value) && within(value, 'minimum', 'maximum');
  }
  if (typeof value !== 'string') return value === null || (type ?? 'boolean') === 'boolean';
  if ((type ?? 'string') !== 'string' || !within([...value].length, 'minLength', 'maxLength')) return false;
  return typeof shape.pattern !== 'string' || !faultsOf({ pattern: shape.pattern }, value)?.length;
}
