import { isObject, type Json } from '../../formats/json.ts';

const REFERENCE = /\$\{([\w.:-]+)\}/g;

/** Puts values in for `${name}`. One that is a whole string keeps its type; an unknown name stays as it is. */
export function fillIn<T extends Json | undefined>(value: T, variables: ReadonlyMap<string, Json>): T {
  const fill = (item: Json | undefined): Json | undefined => {
    if (Array.isArray(item)) return item.map(fill) as Json[];
    if (isObject(item))
      return Object.fromEntries(Object.entries(item).map(([key, child]) => [key, fill(child)]));
    if (typeof item !== 'string') return item;
    const whole = item.slice(2, -1);
    if (item === `\${${whole}}` && variables.has(whole)) return variables.get(whole);
    return item.replace(REFERENCE, (reference, name: string) => {
      const known = variables.get(name);
      if (known === undefined) return reference;
      return typeof known === 'string' ? known : JSON.stringify(known);
    });
  };
  return fill(value) as T;
}
