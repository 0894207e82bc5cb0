import type { Catalog } from '../formats/catalog.ts';
import type { Finding } from '../formats/finding.ts';
import { toPath } from '../formats/json.ts';
import type { Target } from '../formats/target.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import { workspacePath } from '../workspace/files.ts';
import { lastCatalogPath, saveLastCatalog, snapshotText } from '../workspace/last-catalog.ts';

/** Gives the findings of a live server their places in the workspace. */
export class Placer {
  /** Where the catalog is saved (absolute), once `place` has been called. */
  catalogFile?: string;

  constructor(
    private readonly root: string,
    private readonly target: Target,
  ) {}

  async place(findings: readonly Finding[], catalog: Catalog): Promise<Finding[]> {
    const file = lastCatalogPath(this.root, this.target.name ?? catalog.server?.name ?? '');
    const text = snapshotText(catalog);
    if (!this.catalogFile) await saveLastCatalog(this.root, file, text);
    this.catalogFile = file;
    const view = new JsoncFile(workspacePath(this.root, file), text);
    return findings.map((finding) => ({
      ...finding,
      location:
        finding.location ??
        (finding.pointer === undefined
          ? this.target.declaredAt
          : { ...view.locate(toPath(finding.pointer), finding.anchor), read_only: true }),
    }));
  }
}
