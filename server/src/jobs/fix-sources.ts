import { resolve } from 'node:path';
import type { Finding, Patch } from '../formats/finding.ts';
import type { PatchPicker } from '../formats/patch-choice.ts';
import { applyPatches } from '../locate/apply-edits.ts';
import { Lines } from '../locate/lines.ts';
import { readText } from '../workspace/files.ts';
import { rewriteText } from '../workspace/write.ts';

/** Tools that share a literal have patches with the same edits, and one of those mends them all. */
const editsOf = ({ edits }: Patch): string => JSON.stringify(edits);

/** Applies the chosen patches that have a certain place, and returns the findings that are left. */
export async function fixSources(
  root: string,
  findings: readonly Finding[],
  pick: PatchPicker,
): Promise<{ findings: Finding[]; fixed: number }> {
  const patchesByFile = new Map<string, Patch[]>();
  for (const finding of findings) {
    const patch = pick({ ...finding, patches: finding.patches?.filter(({ edits }) => edits?.length) });
    const file = patch?.edits?.[0]?.location.file;
    if (patch && file) patchesByFile.set(file, [...(patchesByFile.get(file) ?? []), patch]);
  }
  const applied = new Set<string>();
  for (const [file, patches] of patchesByFile) {
    const result = applyPatches(new Lines(file, await readText(resolve(root, file), file)), patches);
    if (result.patches.length > 0) await rewriteText(resolve(root, file), result.text);
    for (const patch of result.patches) applied.add(editsOf(patch));
  }
  return {
    findings: findings.filter(({ patches }) => !patches?.some((patch) => applied.has(editsOf(patch)))),
    fixed: applied.size,
  };
}
