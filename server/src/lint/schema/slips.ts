import { distance } from 'fastest-levenshtein';
import { fold } from '../../formats/suggest.ts';

const sorted = (name: string): string => [...name].sort().join('');

/**
 * The known name that `name` is a slip for: another case or separator, one letter off (two in a long
 * name), or two letters swapped. Stricter than a "did you mean", since an unknown key is no fault in itself.
 */
export function nearestField(name: string, known: Iterable<string>): string | undefined {
  const written = fold(name);
  let best: string | undefined;
  let bestGap = written.length < 4 ? 1 : written.length < 10 ? 2 : 3;
  for (const candidate of known) {
    const folded = fold(candidate);
    if (Math.abs(folded.length - written.length) > 2) continue;
    let gap = distance(written, folded);
    if (gap === 2 && sorted(written) === sorted(folded)) gap = 1;
    if (gap >= bestGap || (gap > 0 && folded.length < 4)) continue;
    best = candidate;
    bestGap = gap;
  }
  return best;
}

const FIELD_ALIASES: ReadonlyMap<string, string> = new Map([
  ...['parameters', 'params', 'schema', 'input', 'arguments'].map((key) => [key, 'inputSchema'] as const),
  ...['readOnly', 'destructive', 'idempotent', 'openWorld'].map((key) => [key, `${key}Hint`] as const),
  ['desc', 'description'],
  ['args', 'arguments'],
  ['url', 'src'],
]);

/** The field among `known` that a key is a slip, or another API's name, for. */
export function fieldMeant(key: string, known: readonly string[]): string | undefined {
  const alias = FIELD_ALIASES.get(nearestField(key, FIELD_ALIASES.keys()) ?? '');
  if (alias !== undefined && known.includes(alias)) return alias;
  return key === 'url' && known.includes('uri') ? 'uri' : nearestField(key, known);
}
