import { resolve } from 'node:path';
import { indexOfTool } from '../../compare/overlay-changes.ts';
import type { Catalog } from '../../formats/catalog.ts';
import type { Finding, Operation } from '../../formats/finding.ts';
import type { Target } from '../../formats/target.ts';
import type { Change } from '../../formats/try-report.ts';
import { applyPatches } from '../../locate/apply-edits.ts';
import type { CatalogText } from '../../locate/json/catalog-text.ts';
import { placeInCatalogText } from '../../locate/json/place.ts';
import { Lines } from '../../locate/lines.ts';
import { readText } from '../../workspace/files.ts';
import { rewriteText } from '../../workspace/write.ts';

/** Where a catalog comes from: a file, or else a server. */
export interface Origin {
  root: string;
  catalog: Catalog;
  toolsFile?: CatalogText;
  target?: Target;
}

/** Gives each change its place in the source, and the patch that makes it there. */
export async function placeChanges(
  changes: readonly Change[],
  { root, catalog, toolsFile, target }: Origin,
): Promise<void> {
  await placeChangesBy(changes, catalog, async (bare) =>
    toolsFile
      ? placeInCatalogText(toolsFile.lines.file, toolsFile.lines.text, bare)
      : new (await import('../place.ts')).Placer(root, target!).place(bare, catalog),
  );
}

export async function placeChangesBy(
  changes: readonly Change[],
  catalog: Catalog,
  place: (findings: Finding[]) => Promise<Finding[]>,
): Promise<void> {
  if (changes.length === 0) return;
  const bare = changes.map(({ tool, pointer: within, after }): Finding => {
    const pointer = `/tools/${indexOfTool(catalog, tool)}${within}`;
    const operation: Operation =
      after === undefined ? { op: 'remove', pointer } : { op: 'set', pointer, value: after };
    const title = `Change ${within === '/description' ? 'the description' : within.slice(1)} of ${tool}`;
    const patches = [{ title, safety: 'review' as const, operations: [operation] }];
    return { rule: '', code: '', severity: 'info', message: title, tool, pointer, patches };
  });
  const placed = await place(bare);
  changes.forEach((change, at) =>
    Object.assign(change, { location: placed[at]!.location, patch: placed[at]!.patches?.[0] }),
  );
}

/** Edits the source and returns the file. Undefined if the place is uncertain, or its text has changed since. */
export async function applyChange(root: string, { patch }: Change): Promise<string | undefined> {
  const file = patch?.edits?.[0]?.location.file;
  if (file === undefined) return undefined;
  const path = resolve(root, file);
  const { text, patches } = applyPatches(new Lines(file, await readText(path, file)), [patch!]);
  if (patches.length === 0) return undefined;
  await rewriteText(path, text);
  return file;
}
