import { resolve } from 'node:path';
import { refuseIdleOverlay } from '../agent/overlay.ts';
import { changesOf } from '../compare/overlay-changes.ts';
import { EXIT } from '../formats/errors.ts';
import type { JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import { member } from '../formats/json.ts';
import { groupBy } from '../formats/lists.ts';
import { FORMATS } from '../formats/names.ts';
import type { Overlay } from '../formats/overlay.ts';
import type { ApplyReport, Change } from '../formats/try-report.ts';
import { listOf } from '../formats/words.ts';
import { applyPatches } from '../locate/apply-edits.ts';
import { Lines } from '../locate/lines.ts';
import { readText } from '../workspace/files.ts';
import { rewriteText } from '../workspace/write.ts';
import { withCatalog } from './catalog-source.ts';
import { placeChangesBy } from './try/changes.ts';

export interface ApplyRequest extends ServerRequest {
  overlay: Overlay;
  toolsFile?: string;
}

/** Makes an overlay's changes in the source: all or none, since only the whole was measured. */
export function applyOverlay(request: ApplyRequest, context: JobContext): Promise<JobResult<ApplyReport>> {
  const { root, overlay } = request;
  return withCatalog<ApplyReport>(request, context, async ({ catalog, place }) => {
    refuseIdleOverlay(overlay, new Set(catalog.tools.map((tool) => String(member(tool, 'name')))));
    const changes = changesOf(catalog, overlay);
    await placeChangesBy(changes, catalog, place);
    const { texts, left } = await edit(root, changes);
    if (left.length > 0) {
      const names = listOf(left.map(({ tool, pointer }) => `${tool} ${pointer.slice(1)}`));
      const error = `Nothing was written, as no certain edit of the source makes the change to ${names}. Make that by hand, and apply the overlay again for the rest.`;
      return { exitCode: EXIT.failed, error, report: { format: FORMATS.apply, changes, written: [] } };
    }
    for (const [file, text] of texts) await rewriteText(resolve(root, file), text);
    return { exitCode: EXIT.passed, report: { format: FORMATS.apply, changes, written: [...texts.keys()] } };
  });
}

/** Each file's new text, and the changes that none of them makes. */
async function edit(
  root: string,
  changes: readonly Change[],
): Promise<{ texts: Map<string, string>; left: Change[] }> {
  const texts = new Map<string, string>();
  // Tools that share a literal have the same edits, which are made once.
  const made = new Set<string>();
  const patches = changes.flatMap(({ patch }) => (patch?.edits?.length ? patch : []));
  for (const [file, own] of groupBy(patches, ({ edits }) => edits![0]!.location.file)) {
    const applied = applyPatches(new Lines(file, await readText(resolve(root, file), file)), own);
    texts.set(file, applied.text);
    for (const { edits } of applied.patches) made.add(JSON.stringify(edits));
  }
  return { texts, left: changes.filter(({ patch }) => !made.has(JSON.stringify(patch?.edits))) };
}
