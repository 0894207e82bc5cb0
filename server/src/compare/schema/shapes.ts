import { canonicalText, isObject, member, type Json, type JsonObject } from '../../formats/json.ts';
import { patternTest } from '../../judge/pattern.ts';
import { TYPES, typesOf } from '../../lint/schema/types.ts';
import { type Likeness } from './likeness.ts';

const MAX_SHAPES = 2000;
const MAX_REFERENCES = 200;

/** A value must fit all of these. */
export type Schemas = readonly Json[];

/** Thrown where a comparison would take too long or cannot go on. */
export class Undecidable extends Error {}

export interface Bound {
  limit: number;
  exclusive: boolean;
}

/** One way to fit a schema: the keywords of all its parts at once, with references and unions opened. */
export class Shape {
  /** The only values that it allows, if it lists them. */
  readonly values?: Json[];
  /** The same, spelt canonically. */
  readonly listed?: Set<string>;

  constructor(readonly parts: readonly JsonObject[]) {
    const [first, ...others] = [
      ...this.all('enum').filter(Array.isArray),
      ...this.all('const').map((value) => [value]),
    ] as Json[][];
    const sets = others.map((list) => new Set(list.map(canonicalText)));
    this.values = first?.filter((value) => sets.every((set) => set.has(canonicalText(value))));
    this.listed = this.values && new Set(this.values.map(canonicalText));
  }

  all(keyword: string): Json[] {
    return this.parts.flatMap((part) => (part[keyword] === undefined ? [] : [part[keyword]]));
  }

  numbers(keyword: string): number[] {
    return this.all(keyword).filter((value) => typeof value === 'number');
  }

  allows(type: string): boolean {
    return this.parts
      .map(typesOf)
      .every(
        (types) => !types.length || types.includes(type) || (type === 'integer' && types.includes('number')),
      );
  }

  /** "integer" only where other numbers are not allowed. */
  get types(): string[] {
    return TYPES.filter((type) => this.allows(type) && !(type === 'integer' && this.allows('number')));
  }

  /** The tightest limit on a number, with its sign flipped for the lower end so that less is always tighter. */
  bound(end: 'minimum' | 'maximum'): Bound {
    const [sign, exclusiveKeyword] = end === 'maximum' ? [1, 'exclusiveMaximum'] : [-1, 'exclusiveMinimum'];
    const bounds = this.parts.flatMap((part) =>
      [end, exclusiveKeyword].flatMap((keyword): Bound[] => {
        const limit = part[keyword];
        const exclusive = keyword !== end || part[exclusiveKeyword] === true;
        return typeof limit === 'number' ? [{ limit: sign * limit, exclusive }] : [];
      }),
    );
    bounds.sort((a, b) => a.limit - b.limit || Number(b.exclusive) - Number(a.exclusive));
    return bounds[0] ?? { limit: Infinity, exclusive: false };
  }

  get required(): Set<string> {
    return new Set(this.all('required').filter(Array.isArray).flat().map(String));
  }

  keysOf(keyword: string): Set<string> {
    return new Set(this.all(keyword).filter(isObject).flatMap(Object.keys));
  }

  property(name: string): Schemas {
    return this.parts.flatMap(({ properties, patternProperties, additionalProperties }) => {
      const patterns = isObject(patternProperties) ? Object.entries(patternProperties) : [];
      const own = [
        member(properties, name),
        ...patterns.map(([key, each]) => (matches(key, name) ? each : undefined)),
      ];
      const found = own.filter((each) => each !== undefined);
      return found.length > 0 ? found : additionalProperties === undefined ? [] : [additionalProperties];
    });
  }

  get tupleLength(): number {
    const tuples = [...this.all('prefixItems'), ...this.all('items')].filter(Array.isArray);
    return Math.max(0, ...tuples.map(({ length }) => length));
  }

  item(index: number): Schemas {
    return this.parts.flatMap(({ prefixItems, items, additionalItems }) => {
      const [tuple, rest] = Array.isArray(items) ? [items, additionalItems] : [prefixItems, items];
      const schema = member(tuple, index) ?? rest;
      return schema === undefined ? [] : [schema];
    });
  }
}

export function matches(pattern: string, text: string): boolean {
  try {
    return patternTest(pattern)(text);
  } catch {
    throw new Undecidable();
  }
}

/** Every way to fit all the schemas. `oneOf` is opened as if it were `anyOf`. */
export function shapesOf(schemas: Schemas, likeness: Likeness): Shape[] {
  let steps = 0;
  const open = (all: Schemas, references: number): JsonObject[][] =>
    all.reduce<JsonObject[][]>((ways, schema) => combined(ways, openOne(schema, references)), [[]]);
  const openOne = (schema: Json, references: number): JsonObject[][] => {
    if (!isObject(schema)) return schema === false ? [] : [[]];
    if (references > MAX_REFERENCES || ++steps > MAX_SHAPES * 10) throw new Undecidable();
    const target = likeness.target(schema);
    const always = [
      ...(target === undefined ? [] : [target]),
      ...[schema.allOf].filter(Array.isArray).flat(),
    ];
    return [schema.anyOf, schema.oneOf].filter(Array.isArray).reduce<JsonObject[][]>(
      (ways, branches: Json[]) =>
        combined(
          ways,
          branches.flatMap((branch) => openOne(branch, references + 1)),
        ),
      combined([[schema]], open(always, references + 1)),
    );
  };
  return open(schemas, 0).map((parts) => new Shape(parts));
}

function combined(first: JsonObject[][], second: JsonObject[][]): JsonObject[][] {
  if (first.length * second.length > MAX_SHAPES) throw new Undecidable();
  return first.flatMap((a) => second.map((b) => [...a, ...b]));
}

/** Whether no value of this type fits both, as their listed values or a required member's show. */
export function areApart(a: Shape, b: Shape, type: string, likeness: Likeness): boolean {
  if (!a.allows(type) || !b.allows(type) || shareNoValue(a, b)) return true;
  if (type !== 'object') return false;
  return [...new Set([...a.required, ...b.required])].some((name) => {
    const others = shapesOf(b.property(name), likeness);
    return shapesOf(a.property(name), likeness).every((own) =>
      others.every(
        (other) => shareNoValue(own, other) || !TYPES.some((each) => own.allows(each) && other.allows(each)),
      ),
    );
  });
}

function shareNoValue({ listed: a }: Shape, { listed: b }: Shape): boolean {
  return a !== undefined && b !== undefined && ![...a].some((value) => b.has(value));
}
