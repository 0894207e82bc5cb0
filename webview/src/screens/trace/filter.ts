import { useMemo } from 'preact/hooks';
import escapeRegExp from 'escape-string-regexp';
import type { Row } from './timeline.ts';

export const KINDS = [
  { value: 'all', label: 'Everything' },
  { value: 'faulty', label: 'Errors' },
  { value: 'turn', label: 'Model turns' },
  { value: 'call', label: 'Calls' },
  { value: 'frame', label: 'Frames' },
  { value: 'output', label: 'Server output' },
] as const;

export interface Filter {
  kind: (typeof KINDS)[number]['value'];
  search: string;
}

/** Each row is searched once for a filter, however many more arrive. */
export function useMatching(rows: Row[], { kind, search }: Filter): Row[] {
  const result = useMemo(() => ({ seen: 0, found: [] as Row[] }), [rows, kind, search]);
  if (kind === 'all' && !search) return rows;
  const pattern = new RegExp(escapeRegExp(search), 'i');
  for (; result.seen < rows.length; result.seen++) {
    const row = rows[result.seen]!;
    if (!isOfKind(row, kind)) continue;
    if (pattern.test(row.label) || pattern.test(row.meaning) || pattern.test(row.text))
      result.found.push(row);
  }
  return result.found;
}

function isOfKind(row: Row, kind: Filter['kind']): boolean {
  if (kind === 'faulty') return row.faulty === true;
  // A check or a manual call has no model, so its calls are only frames.
  if (kind === 'call' && row.kind === 'frame') return row.label.startsWith('tools/call');
  return kind === 'all' || row.kind === kind;
}
