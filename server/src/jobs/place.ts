import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Catalog } from '../formats/catalog.ts';
import type { Finding } from '../formats/finding.ts';
import { FORMATS } from '../formats/names.ts';
import type { Target } from '../formats/target.ts';
import { CATALOG_RULES } from '../lint/rules/index.ts';
import { CatalogText } from '../locate/json/catalog-text.ts';
import { CatalogPlacer } from '../locate/json/place.ts';
import { Lines } from '../locate/lines.ts';
import { recordSource } from '../locate/source/fold.ts';
import { DECLARES, readAhead, type Origin } from '../locate/source/match.ts';
import { placeNoise } from '../locate/source/noise.ts';
import { placeInSource } from '../locate/source/place.ts';
import { Project } from '../locate/source/project.ts';
import { SourceMap } from '../locate/source/source-map.ts';
import { workspacePath } from '../workspace/files.ts';
import { lastCatalogPath, saveLastCatalog, snapshotText } from '../workspace/last-catalog.ts';
import { serverOrigin } from '../workspace/server-origin.ts';
import { readSources } from '../workspace/source-files.ts';
import { ServedFiles } from './served-files.ts';

/** Characters parsed on a guess while the server starts. */
const HEAD_START = 600_000;
const HOLDS_SCHEMAS = /\.describe\(|\bz\.object\(|\(BaseModel\)|\bjsonschema(_description)?:/;

const LINT_RULES = new Set(CATALOG_RULES.map(({ id }) => id));

interface Code extends Origin {
  project: Project;
  /** Relative to the root; missing if the server comes from elsewhere. */
  start?: string;
  jsonFiles: string[];
}

interface Places {
  catalog: Catalog;
  map: SourceMap;
  servedFiles: ServedFiles;
  view: () => CatalogPlacer;
}

/** Gives the findings of a live server their places in the workspace. */
export class Placer {
  /** Where the catalog is saved (absolute), once it has been. */
  catalogFile?: string;
  /** Settles when all that can be done without a catalog is. */
  readonly headStart: Promise<unknown>;
  private readonly code: Promise<Code>;
  private places?: Places;
  private isAwaited = false;

  /** Starts reading the workspace at once, so that this overlaps with the server's start. */
  constructor(
    private readonly root: string,
    private readonly target: Target,
  ) {
    this.code = this.readCode();
    // A job may end without placing anything; `place` reports the failure otherwise.
    this.headStart = this.code.catch(() => {});
  }

  async place(findings: readonly Finding[], catalog: Catalog): Promise<Finding[]> {
    this.isAwaited = true;
    const code = await this.code;
    if (this.places?.catalog !== catalog) this.places = await this.open(code, catalog);
    const { map, servedFiles, view } = this.places;
    // The probes' rules bring a validator with them, which a lint does not need.
    const isLintOnly = findings.every(({ rule }) => LINT_RULES.has(rule));
    const rules = isLintOnly ? CATALOG_RULES : (await import('./server-rules.ts')).SERVER_RULES;
    return placeInSource(map, servedFiles.place(findings), rules).map((found) => {
      const finding = found.rule === 'stdout-noise' ? placeNoise(code.project, found, code.entry) : found;
      if (finding.location) return finding;
      if (finding.pointer === undefined) return { ...finding, location: this.target.declaredAt };
      const { location } = view().withLocation(finding);
      return { ...finding, location: location && { ...location, read_only: true } };
    });
  }

  private async readCode(): Promise<Code> {
    await nextTurn();
    const origin = serverOrigin(this.root, this.target.launch);
    if (!origin) return { project: new Project([]), jsonFiles: [] };
    const start = workspacePath(this.root, origin.start);
    const { files, entry, jsonFiles } = await readSources(this.root, start, origin.language);
    const project = new Project(files);
    const declaring = files.filter(({ text }) => DECLARES.test(text));
    await project.prepare([...declaring.map(({ file }) => file), ...(entry ? [entry] : [])]);
    const isBuiltOnly = declaring.every(({ generated }) => generated);
    const likely = new Set([...declaring, ...files.filter(({ text }) => HOLDS_SCHEMAS.test(text))]);
    let room = HEAD_START;
    for (const source of likely) {
      const { text, generated } = source;
      await nextTurn();
      if (this.isAwaited) break;
      if (text.length > room || (generated && !isBuiltOnly)) continue;
      room -= text.length;
      readAhead(project, source);
    }
    return { project, start, entry, isDoubtful: origin.isDoubtful, jsonFiles };
  }

  private async open(code: Code, catalog: Catalog): Promise<Places> {
    const { root, target } = this;
    const map = await SourceMap.load(catalog, code.project, code);
    const file = lastCatalogPath(root, target.name ?? catalog.server?.name ?? '');
    const text = snapshotText(catalog);
    // A server that failed to start has listed nothing, and what it listed last time still serves the editor.
    if (catalog.protocol ?? catalog.server ?? catalog.tools.length > 0) {
      const head = { format: FORMATS.sources, start: code.start ?? '', serverName: target.name };
      await saveLastCatalog(root, file, text, map.isInSource ? { ...head, ...recordSource(map) } : undefined);
      this.catalogFile = file;
    }
    let view: CatalogPlacer | undefined;
    return {
      catalog,
      map,
      servedFiles: await ServedFiles.find(root, target.launch, map, code),
      view: () => (view ??= new CatalogPlacer(new CatalogText(new Lines(workspacePath(root, file), text)))),
    };
  }
}
