import type { Span } from './lines.ts';

/** Puts `text` in place of a span. */
export interface Splice extends Span {
  text: string;
}

/**
 * Joins `earlier`, sorted splices of some text, and `next`, a splice of their result, into sorted splices
 * of the first text. Those that touch become one.
 */
export function compose(earlier: readonly Splice[], next: Splice): Splice[] {
  const before: Splice[] = [];
  const after: Splice[] = [];
  const merged = { ...next };
  let growth = 0;
  for (const splice of earlier) {
    const from = splice.start + growth;
    const to = from + splice.text.length;
    growth = to - splice.end;
    if (from > next.end) {
      after.push(splice);
      continue;
    }
    merged.end = Math.max(next.end, to) - growth;
    if (to < next.start) {
      before.push(splice);
      merged.start = next.start - growth;
      continue;
    }
    if (from < next.start) {
      merged.start = splice.start;
      merged.text = splice.text.slice(0, next.start - from) + merged.text;
    }
    merged.text += splice.text.slice(next.end - from);
  }
  return [...before, merged, ...after];
}
