import { isObject, member, type Json } from '../../formats/json.ts';
import { inDoubt, placed, type Gap, type Place, type Unplaced } from './gap.ts';
import { sizeGaps } from './scalars.ts';
import type { Schemas, Shape } from './shapes.ts';

type Compare = (inner: Schemas, outer: Schemas, place: Place) => Gap[];

export function arrayGaps(inner: Shape, outer: Shape, place: Place, compare: Compare): Gap[] {
  const tupleLength = Math.max(inner.tupleLength, outer.tupleLength);
  const end = inner.item(tupleLength).includes(false) ? inner.tupleLength : Infinity;
  const most = Math.min(end, ...inner.numbers('maxItems'));
  const gaps = placed(sizeGaps(inner, outer, 'Items', 0, most), place);
  if (most > 1 && outer.all('uniqueItems').includes(true) && !inner.all('uniqueItems').includes(true))
    gaps.push({ kind: 'keyword', keyword: 'uniqueItems', outer: true, place, refuses: 'yes' });
  for (let index = 0; index <= tupleLength && index < most; index++) {
    const step = index < tupleLength ? index : ({ any: 'item' } as const);
    gaps.push(...compare(inner.item(index), outer.item(index), [...place, step]));
  }
  return gaps;
}

export function objectGaps(inner: Shape, outer: Shape, place: Place, compare: Compare): Gap[] {
  const [required, needed] = [inner.required, outer.required];
  const [own, others] = [inner.keysOf('properties'), outer.keysOf('properties')];
  const isClosed =
    inner.all('additionalProperties').includes(false) && !inner.keysOf('patternProperties').size;
  const most = isClosed ? own.size : Infinity;
  const gaps = placed(sizeGaps(inner, outer, 'Properties', required.size, most), place);
  for (const name of needed)
    if (!required.has(name)) gaps.push({ kind: 'required', place: [...place, name], refuses: 'yes' });
  for (const name of new Set([...own, ...others])) {
    const at = [...place, name];
    const [from, to] = [inner.property(name), outer.property(name)];
    if (!others.has(name) && !from.includes(false) && lacks(outer, to, place))
      gaps.push({ kind: 'inner-member', place: at, refuses: to.includes(false) ? 'yes' : 'no' });
    else if (!own.has(name) && (!from.includes(false) || needed.has(name)) && lacks(inner, from, place))
      gaps.push({ kind: 'outer-member', place: at, refuses: to.every(allowsAll) ? 'no' : 'yes' });
    else gaps.push(...compare(from, to, at));
  }
  const names = (shape: Shape): Schemas => [{ type: 'string' }, ...shape.all('propertyNames')];
  const namesGaps = outer.all('propertyNames').length
    ? compare(names(inner), names(outer), [...place, { any: 'name' }])
    : [];
  return [
    ...gaps,
    ...otherMemberGaps(inner, outer, place, compare),
    ...(isClosed ? namesGaps.map(inDoubt) : namesGaps),
    ...placed(dependentGaps(inner, outer), place),
  ];
}

function otherMemberGaps(inner: Shape, outer: Shape, place: Place, compare: Compare): Gap[] {
  const at: Place = [...place, { any: 'member' }];
  const [own, others] = [inner.keysOf('patternProperties'), outer.keysOf('patternProperties')];
  const rest = (shape: Shape): Schemas => shape.all('additionalProperties');
  // A part's "additionalProperties" also judges the names that only another part's pattern matches.
  const under = (shape: Shape, pattern: string): Schemas =>
    shape.parts.flatMap((part) => [
      member(part.patternProperties, pattern) ?? part.additionalProperties ?? true,
    ]);
  const patterns = [...new Set([...own, ...others])];
  const gaps = patterns.flatMap((pattern) => {
    const from =
      patterns.length === 1
        ? under(inner, pattern)
        : inner.all('patternProperties').map((each) => member(each, pattern) ?? true);
    const found = compare(from, under(outer, pattern), at);
    return own.has(pattern) && others.has(pattern) ? found : found.map(inDoubt);
  });
  return [...gaps, ...compare(rest(inner), rest(outer), at)];
}

/** A schema that lists its members lacks one that it leaves out. A free-form object or a map does not. */
function lacks(shape: Shape, schemas: Schemas, place: Place): boolean {
  if (schemas.includes(false)) return true;
  return schemas.every(allowsAll) && (place.length === 0 || shape.all('properties').length > 0);
}

function allowsAll(schema: Json): boolean {
  return schema === true || (isObject(schema) && Object.keys(schema).length === 0);
}

function dependentGaps(inner: Shape, outer: Shape): Unplaced[] {
  const needs = (shape: Shape, name: string): Json[] =>
    shape.all('dependentRequired').flatMap((each) => member(each, name) ?? []) as Json[];
  return [...outer.keysOf('dependentRequired')].flatMap((name): Unplaced[] => {
    const given = new Set([name, ...inner.required, ...needs(inner, name)]);
    const added = needs(outer, name).filter((each) => !given.has(each));
    if (added.length === 0 || inner.property(name).includes(false)) return [];
    return [{ kind: 'keyword', keyword: 'dependentRequired', outer: { [name]: added }, refuses: 'yes' }];
  });
}
