import { canonicalText, isObject, type Json } from '../../formats/json.ts';
import { sum } from '../../formats/lists.ts';
import { typeOfValue } from '../../lint/schema/types.ts';
import { arrayGaps, objectGaps } from './containers.ts';
import { inDoubt, placed, type Gap, type Place } from './gap.ts';
import { type Likeness } from './likeness.ts';
import { isRefused, scalarGaps, wholeRangeRefusal, type Kind } from './scalars.ts';
import { areApart, Shape, shapesOf, Undecidable, type Schemas } from './shapes.ts';
import { UnreadKeywords } from './unread.ts';

const MAX_STEPS = 50_000;
const MAX_DEPTH = 150;

/** Where the outer schema falls short of the inner one. With no gap that refuses, all that fits the inner fits it. */
export function gapsBetween(inner: Json, outer: Json, likeness: Likeness): Gap[] {
  return new Inclusion(likeness).gaps([inner], [outer], []);
}

class Inclusion {
  private readonly ids = new Map<Json, number>();
  /** A pair is compared once, which also ends loops. */
  private compared = new Set<string>();
  private readonly unread: UnreadKeywords;
  private steps = 0;

  constructor(private readonly likeness: Likeness) {
    this.unread = new UnreadKeywords(likeness);
  }

  gaps(inner: Schemas, outer: Schemas, place: Place): Gap[] {
    const labels = (schemas: Schemas): string => schemas.map((each) => this.likeness.label(each)).join();
    if (labels(inner) === labels(outer)) return [];
    if ([...inner, ...outer].some(isObject)) {
      const pair = `${this.idOf(inner)} ${this.idOf(outer)}`;
      if (this.compared.has(pair)) return [];
      this.compared.add(pair);
    }
    try {
      if (place.length > MAX_DEPTH) throw new Undecidable();
      const [own, others] = [shapesOf(inner, this.likeness), shapesOf(outer, this.likeness)];
      if (own.length > 0 && others.length === 0) return [{ kind: 'closed', place, refuses: 'yes' }];
      const kinds = own.flatMap((shape) => this.kindsOf(shape));
      const gaps = kinds.flatMap((kind) => this.gapsInUnion(kind, others, place));
      return [...gaps, ...defaultGaps(own, others, place)];
    } catch (error) {
      if (error instanceof Undecidable) return [{ kind: 'unknown', place, refuses: 'maybe' }];
      throw error;
    }
  }

  private idOf(schemas: Schemas): string {
    const id = (schema: Json): number => this.ids.get(schema) ?? this.ids.set(schema, this.ids.size).size - 1;
    return schemas.map((schema) => id(this.likeness.meant(schema))).join();
  }

  private kindsOf(shape: Shape): Kind[] {
    const { values, types } = shape;
    const kindOf = (value: Json): Kind => ({ shape, type: typeOfValue(value), value });
    if (values)
      return values.map(kindOf).filter((kind) => shape.allows(kind.type) && !isRefused(kind, shape));
    return types.flatMap((type) =>
      type === 'null' ? kindOf(null) : type === 'boolean' ? [true, false].map(kindOf) : { shape, type },
    );
  }

  private gapsInUnion(kind: Kind, union: Shape[], place: Place): Gap[] {
    const { shape, type, value } = kind;
    const ofType = union.filter((other) => other.allows(type));
    const refuses = this.refusal(kind, union);
    if (ofType.length === 0) {
      const isFraction = type === 'number' && union.some((other) => other.allows('integer'));
      const onlyWhole = isFraction && shape.numbers('multipleOf').some(Number.isInteger);
      return [{ kind: 'type', type, place, refuses: onlyWhole ? 'maybe' : refuses }];
    }
    const own = value === undefined ? shape : new Shape([{ const: value }]);
    const near =
      ofType.length > 1 ? ofType.filter((each) => !areApart(own, each, type, this.likeness)) : ofType;
    if (near.length === 0)
      return [
        value === undefined
          ? { kind: 'alternative', place, refuses }
          : { kind: 'value', value, place, refuses },
      ];
    const gaps =
      near.length === 1 ? this.gapsInShape(kind, near[0]!, place) : this.nearest(kind, near, place);
    return refuses === 'yes' ? gaps : gaps.map(inDoubt);
  }

  /** A keyword that only the inner shape has, and that we cannot read, may already rule out what looks lost. */
  private refusal(kind: Kind, union: Shape[]): Gap['refuses'] {
    const others = new Set(union.flatMap((other) => [...this.unread.in(other, kind.type).keys()]));
    return [...this.unread.in(kind.shape, kind.type).keys()].every((label) => others.has(label))
      ? 'yes'
      : 'maybe';
  }

  /** Several alternatives may cover between them what none covers alone, so only a gap in all is certain. */
  private nearest(kind: Kind, union: Shape[], place: Place): Gap[] {
    const before = this.compared;
    const tries: Gap[][] = [];
    try {
      for (const other of union) {
        this.compared = new Set(before);
        tries.push(this.gapsInShape(kind, other, place));
        if (tries.at(-1)!.length === 0) return [];
      }
    } finally {
      this.compared = before;
    }
    const [best = []] = tries.sort((a, b) => distance(a) - distance(b));
    if (best.every(isAboutDeclaring)) {
      // A member is not gone while another alternative declares it.
      const lacked = tries.map(
        (gaps) =>
          new Set(
            gaps.filter(({ kind }) => kind === 'inner-member').map(({ place }) => JSON.stringify(place)),
          ),
      );
      return best.filter(
        (gap) =>
          gap.kind !== 'inner-member' ||
          gap.refuses !== 'no' ||
          lacked.every((each) => each.has(JSON.stringify(gap.place))),
      );
    }
    const spelt = tries.map((gaps) => new Set(gaps.map((gap) => JSON.stringify(gap))));
    return best.map((gap) => (spelt.every((each) => each.has(JSON.stringify(gap))) ? gap : inDoubt(gap)));
  }

  private gapsInShape(kind: Kind, outer: Shape, place: Place): Gap[] {
    if (++this.steps > MAX_STEPS) throw new Undecidable();
    const { shape: inner, type, value } = kind;
    const known = this.unread.in(inner, type);
    const unread = [...this.unread.in(outer, type)].filter(([label]) => !known.has(label));
    const gaps = unread.map(([, keyword]): Gap => ({ kind: 'unknown', keyword, place, refuses: 'maybe' }));
    const { values } = outer;
    if (value !== undefined) {
      if (isRefused(kind, outer)) return [{ kind: 'value', value, place, refuses: 'yes' }];
      if (!isObject(value) && !Array.isArray(value))
        return [...gaps, ...placed(scalarGaps(kind, outer), place)];
    } else if (values) {
      const refuses = type === 'integer' ? wholeRangeRefusal(inner, values) : 'yes';
      if (refuses !== 'no') return [{ kind: 'listed', values, place, refuses }];
    }
    const compare = this.gaps.bind(this);
    const inside =
      type === 'object'
        ? objectGaps(inner, outer, place, compare)
        : type === 'array'
          ? arrayGaps(inner, outer, place, compare)
          : placed(scalarGaps(kind, outer), place);
    return [...gaps, ...(value === undefined ? inside : inside.map(inDoubt))];
  }
}

function defaultGaps(own: Shape[], others: Shape[], place: Place): Gap[] {
  const [inner, outer] = [own, others].map((shapes) => shapes[0]?.all('default')[0]);
  // Writing down a default that was not stated says nothing of whether it changed.
  if (inner === undefined || outer === undefined || canonicalText(inner) === canonicalText(outer)) return [];
  return [{ kind: 'keyword', keyword: 'default', inner, outer, place, refuses: 'no' }];
}

function isAboutDeclaring({ kind, refuses }: Gap): boolean {
  return refuses === 'no' || kind === 'inner-member' || kind === 'outer-member';
}

function distance(gaps: Gap[]): number {
  return sum(gaps, (gap) => (gap.refuses === 'no' ? 1 : isAboutDeclaring(gap) ? 10 : 1000));
}
