import { distance } from 'fastest-levenshtein';

/** One spelling for `page_size`, `pageSize` and `Page-Size`. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/[-_.\s$@]/g, '');
}

/** The known name that `name` is most likely a slip for, if any is close enough. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  const wanted = fold(name);
  let best: string | undefined;
  let limit = Math.floor(wanted.length / 3);
  for (const candidate of known) {
    const gap = distance(wanted, fold(candidate));
    if (gap > limit) continue;
    best = candidate;
    limit = gap - 1;
  }
  return best;
}

/** A sentence to append to a message, with its leading space, or nothing. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const nearest = nearestName(name, known);
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}
