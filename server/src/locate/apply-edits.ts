import type { Patch } from '../formats/finding.ts';
import type { Lines } from './lines.ts';
import type { Splice } from './splice.ts';

export interface Applied {
  text: string;
  patches: Patch[];
  /** What was done, in the order of the old text. */
  splices: Splice[];
}

/**
 * Applies each patch whole or not at all. One that touches an earlier patch's text waits for the next
 * pass; one whose text has changed, or that edits another file, is left out.
 */
export function applyPatches(lines: Lines, patches: readonly Patch[]): Applied {
  const taken = new Set<number>();
  const accepted: Splice[] = [];
  const applied: Patch[] = [];
  for (const patch of patches) {
    const edits = (patch.edits ?? []).map((edit) => ({
      ...lines.span(edit.location),
      text: edit.new_text,
      edit,
    }));
    const touched = edits.flatMap(({ start, end }) =>
      Array.from({ length: end - start + 1 }, (_, i) => start + i),
    );
    const holds = edits.every(
      ({ start, end, edit }) =>
        edit.location.file === lines.file && lines.text.slice(start, end) === edit.old_text,
    );
    if (edits.length === 0 || !holds || touched.some((offset) => taken.has(offset))) continue;
    for (const offset of touched) taken.add(offset);
    accepted.push(...edits);
    applied.push(patch);
  }
  let text = '';
  let from = 0;
  for (const edit of accepted.sort((a, b) => a.start - b.start)) {
    text += lines.text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return { text: text + lines.text.slice(from), patches: applied, splices: accepted };
}
