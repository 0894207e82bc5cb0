/** What every provider takes. */
const LEGAL = /^[A-Za-z_][\w-]{0,63}$/;
const LONGEST = 64;

/** A distinct legal name for each, in order. A legal name stays as it is. */
export function legalNames(names: readonly string[]): string[] {
  const unclaimed = new Set(names.filter((name) => LEGAL.test(name)));
  const taken = new Set(unclaimed);
  let serial = 1;
  return names.map((name) => {
    if (unclaimed.delete(name)) return name;
    const stem = name.replace(/[^\w-]/gu, '_').replace(/^(?![A-Za-z_])/, '_');
    let legal = stem.slice(0, LONGEST);
    while (taken.has(legal)) {
      const suffix = `_${++serial}`;
      legal = stem.slice(0, LONGEST - suffix.length) + suffix;
    }
    taken.add(legal);
    return legal;
  });
}
