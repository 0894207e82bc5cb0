import type { Config } from '../formats/config.ts';
import type { Finding } from '../formats/finding.ts';
import { LOCAL_FOLDER } from '../formats/names.ts';
import type { PatchPicker } from '../formats/patch-choice.ts';
import { applyPolicy } from '../lint/policy.ts';
import { applyPatches } from '../locate/apply-edits.ts';
import { Lines } from '../locate/lines.ts';
import type { Splice } from '../locate/splice.ts';
import { isUnreadable, type FileLinter, type LintedFile } from './file-kinds/kind.ts';

const MAX_PASSES = 10;

export interface Fixed {
  lines: Lines;
  linted: LintedFile;
  /** How many patches were applied. */
  fixed: number;
  /** What each pass did to the result of the one before. */
  passes: Splice[][];
}

export const safePatch: PatchPicker = ({ patches }) => patches?.find(({ safety }) => safety === 'safe');

export function withEdits(linted: LintedFile, finding: Finding): Finding {
  return linted.withEdits?.(finding) ?? finding;
}

/** A file in the local folder shows what a server listed. Editing it would mend nothing. */
export function isView(file: string): boolean {
  return file.split(/[\\/]/).includes(LOCAL_FOLDER);
}

/** Applies the patch that `pick` takes from each finding, pass after pass, until none is left. */
export async function fixUntilSettled(
  { lines, linted, lint, config }: { lines: Lines; linted: LintedFile; lint: FileLinter; config: Config },
  pick: PatchPicker,
): Promise<Fixed> {
  const result: Fixed = { lines, linted, fixed: 0, passes: [] };
  const faults = linted.findings.filter(isUnreadable).length;
  while (result.passes.length < MAX_PASSES) {
    const patches = applyPolicy(result.linted.findings, config).findings.flatMap((finding) => {
      const patch = pick(finding);
      return patch ? withEdits(result.linted, { ...finding, patches: [patch] }).patches! : [];
    });
    const applied = applyPatches(result.lines, patches);
    if (applied.text === result.lines.text) break;
    const next = new Lines(lines.file, applied.text);
    const relinted = await lint(next);
    if (relinted.findings.filter(isUnreadable).length > faults) break;
    result.lines = next;
    result.linted = relinted;
    result.fixed += applied.patches.length;
    result.passes.push(applied.splices);
  }
  return result;
}
