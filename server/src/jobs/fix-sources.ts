import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Finding, Patch } from '../formats/finding.ts';
import { applyPatches } from '../locate/apply-edits.ts';
import { Lines } from '../locate/lines.ts';
import { writeText } from '../workspace/write.ts';

const BYTE_ORDER_MARK = '\uFEFF';

/** Applies the safe patches that have a certain place, and returns the findings that are left. */
export async function fixSources(
  root: string,
  findings: readonly Finding[],
): Promise<{ findings: Finding[]; fixed: number }> {
  const patchesByFile = new Map<string, Patch[]>();
  for (const { patches } of findings) {
    const patch = patches?.find(({ safety, edits }) => safety === 'safe' && edits?.length);
    const file = patch?.edits?.[0]?.location.file;
    if (patch && file) patchesByFile.set(file, [...(patchesByFile.get(file) ?? []), patch]);
  }
  const applied = new Set<Patch>();
  for (const [file, patches] of patchesByFile) {
    const stored = await readFile(resolve(root, file), 'utf8');
    const mark = stored.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    const result = applyPatches(new Lines(file, stored.slice(mark.length)), patches);
    if (result.patches.length > 0) await writeText(resolve(root, file), mark + result.text);
    for (const patch of result.patches) applied.add(patch);
  }
  return {
    findings: findings.filter(({ patches }) => !patches?.some((patch) => applied.has(patch))),
    fixed: applied.size,
  };
}
