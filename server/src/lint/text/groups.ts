/** The groups of two or more items that share a key. Items with no key are in none. */
export function sharing<T>(items: Iterable<T>, keyOf: (item: T) => string | undefined): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!key) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Each member of a group with one other to name in its message. */
export function withPartners<T>(group: readonly T[]): [T, T][] {
  return group.map((item, index) => [item, group[index === 0 ? 1 : 0] as T]);
}
