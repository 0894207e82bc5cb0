import type { Json } from '../../formats/json.ts';

/** Steps into a value. A number is a place in a tuple. */
export type Place = readonly (string | number | { any: 'item' | 'member' | 'name' })[];

/** What the inner schema allows or says, and the outer one does not. */
type Difference =
  | { kind: 'type'; type: string }
  | { kind: 'value'; value: Json }
  /** The outer one lists its values, and the inner one does not. */
  | { kind: 'listed'; values: Json[] }
  /** One of a union's alternatives. */
  | { kind: 'alternative' }
  /** The outer one allows nothing here. */
  | { kind: 'closed' }
  | { kind: 'required' }
  /** Only one of them declares this member. */
  | { kind: 'inner-member' | 'outer-member' }
  | { kind: 'keyword'; keyword: string; inner?: Json; outer?: Json }
  | { kind: 'unknown'; keyword?: string };

export type Gap = Difference & {
  place: Place;
  /** Whether some value that fits the inner schema is refused by the outer one. */
  refuses: 'yes' | 'maybe' | 'no';
};

export type Unplaced = Difference & Pick<Gap, 'refuses'>;

export function placed(gaps: Unplaced[], place: Place): Gap[] {
  return gaps.map((gap) => ({ ...gap, place }));
}

export function inDoubt(gap: Gap): Gap {
  return gap.refuses === 'yes' ? { ...gap, refuses: 'maybe' } : gap;
}
