import type { Finding, Patch } from './finding.ts';

export interface PatchChoice {
  /** Apply the safe patches. */
  fix?: boolean;
  /** Apply these rules' patches, also those that are for review. */
  apply?: readonly string[];
}

export type PatchPicker = (finding: Finding) => Patch | undefined;

/** It only opens a place for the author to type in, which takes an editor. */
export function needsWords(patch: Patch): boolean {
  // Its edits are worked out when they are first read.
  return patch.cursor !== undefined || (patch.edits ?? []).some((edit) => edit.cursor !== undefined);
}

/** Undefined if nothing is to be patched. */
export function pickerFor({ fix, apply = [] }: PatchChoice): PatchPicker | undefined {
  if (!fix && apply.length === 0) return undefined;
  return ({ rule, patches = [] }) =>
    patches.find((patch) => (fix && patch.safety === 'safe') || (apply.includes(rule) && !needsWords(patch)));
}
