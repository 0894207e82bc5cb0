const REMEMBERED_CHARACTERS = 4_000_000;

/** Remembers what `compute` makes of a text: generated catalogs repeat a few texts thousands of times. */
export function perText<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  let characters = 0;
  return (text) => {
    const result = known.get(text);
    if (result !== undefined || known.has(text)) return result as T;
    characters += text.length;
    if (characters > REMEMBERED_CHARACTERS) {
      known.clear();
      characters = text.length;
    }
    const computed = compute(text);
    known.set(text, computed);
    return computed;
  };
}

/** One string for all equal texts. Looking that one up again takes no comparison of characters. */
export const interned = perText((text) => text);
