import { isDeepStrictEqual } from 'node:util';
import { isObject, member, type Json, type Path } from '../../formats/json.ts';

/** Sets the value at a path or, with none, removes it. */
export interface Step {
  path: Path;
  value?: Json;
}

/** Steps that turn one value into another, and touch no member that the two have in common. */
export function difference(old: Json | undefined, value: Json | undefined, path: Path): Step[] {
  if (isDeepStrictEqual(old, value)) return [];
  if (isObject(old) && isObject(value)) {
    // New members first: they take their layout from the old ones.
    const keys = new Set([...Object.keys(value), ...Object.keys(old)]);
    return [...keys].flatMap((key) => difference(member(old, key), member(value, key), [...path, key]));
  }
  if (!Array.isArray(old) || !Array.isArray(value)) return [{ path, value }];
  if (old.length === value.length)
    return value.flatMap((item, at) => difference(old[at], item, [...path, at]));
  const removals: Step[] = [];
  let kept = 0;
  old.forEach((item, at) => {
    if (isDeepStrictEqual(item, value[kept])) kept++;
    else removals.push({ path: [...path, at] });
  });
  return [...value.slice(kept).map((item) => ({ path: [...path, '-'], value: item })), ...removals.reverse()];
}
