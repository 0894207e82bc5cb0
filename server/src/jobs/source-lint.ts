import type { Catalog } from '../formats/catalog.ts';
import type { Config } from '../formats/config.ts';
import type { Finding, Location, Patch } from '../formats/finding.ts';
import { member, type Json } from '../formats/json.ts';
import type { DeclaredTool, SourceRecord } from '../formats/source-record.ts';
import { CatalogLinter } from '../lint/engine.ts';
import { applyPolicy } from '../lint/policy.ts';
import { CATALOG_RULES } from '../lint/rules/index.ts';
import { toolTokens } from '../lint/tokens.ts';
import { FoldedCatalog, foldSource } from '../locate/source/fold.ts';
import { locationOf, placeInSource } from '../locate/source/place.ts';
import { Project } from '../locate/source/project.ts';
import { outdatedBy, shapesOf } from '../locate/source/shapes.ts';
import { SourceMap } from '../locate/source/source-map.ts';
import { acceptedIn, type BaselineFile } from '../workspace/baselines.ts';
import { readLastCatalogs } from '../workspace/last-catalog.ts';
import { readSources } from '../workspace/source-files.ts';

/** Lints the tools that source files declare, from the last checked catalogs and with no server running. */
export class SourceLinter {
  private constructor(private readonly servers: CheckedServer[]) {}

  /** Open it again when the configuration or a file in `.mcp-assay/catalogs` changes. */
  static async open(
    root: string,
    config: Config,
    baselines: readonly BaselineFile[] = [],
  ): Promise<SourceLinter> {
    const servers: CheckedServer[] = [];
    for (const { catalog, record } of await readLastCatalogs(root)) {
      if (!record) continue;
      const homes = new Set(Object.values(record.homes));
      // One server may have been checked under two names, and the earlier catalog is then out of date.
      if (
        servers.some(
          (later) =>
            later.record.start === record.start &&
            Object.values(later.record.homes).some((home) => homes.has(home)),
        )
      )
        continue;
      const { files, entry } = await readSources(root, record.start);
      const project = new Project(files);
      await project.prepare([...homes]);
      const ownBaselines = baselines.filter(
        ({ baseline: { server } }) =>
          !server.declared || !record.serverName || server.declared === record.serverName,
      );
      servers.push(new CheckedServer(catalog, record, project, entry, config, ownBaselines));
    }
    return new SourceLinter(servers);
  }

  /** `file` is named as findings name it (`workspacePath`). Levels and suppressions are applied. */
  lint(file: string, text: string): Finding[] {
    const findings = this.servers.flatMap((server) => server.lint(file, text));
    // What several tools or servers share would be underlined once for each.
    return [
      ...new Map(
        findings.map((finding) => [
          JSON.stringify([finding.rule, finding.message, finding.location]),
          finding,
        ]),
      ).values(),
    ];
  }

  /** The entries of the file's tools, with the texts that it had at its last `lint`. */
  entriesIn(file: string): Json[] {
    return this.servers.flatMap((server) => server.entries.get(file) ?? []);
  }

  /** As of the file's last `lint`. */
  toolsIn(file: string): DeclaredTool[] {
    return this.servers.flatMap((server) => server.toolsIn(file));
  }
}

class CheckedServer {
  private readonly linter: CatalogLinter;
  private readonly folded: FoldedCatalog;
  /** By file and pointer. */
  private readonly names = new Map<string, Map<string, Location>>();
  /** By file. */
  readonly entries = new Map<string, Json[]>();
  private hasLinted = false;

  constructor(
    private readonly catalog: Catalog,
    readonly record: SourceRecord,
    private readonly project: Project,
    private readonly entry: string | undefined,
    private readonly config: Config,
    private readonly baselines: readonly BaselineFile[],
  ) {
    this.linter = new CatalogLinter({ config, serverName: record.serverName });
    this.folded = new FoldedCatalog(catalog);
  }

  lint(file: string, text: string): Finding[] {
    const { project, record } = this;
    const source = project.source(file);
    if (!source || source.generated) return [];
    if (source.text !== text) project.update({ ...source, text });
    // The first pass takes in all that changed while the editor was closed.
    const unaffected = this.hasLinted ? this.itemsApartFrom(file) : new Set<string>();
    if (unaffected.size === Object.keys(record.homes).length) return [];
    this.hasLinted = true;

    const checked = new SourceMap(this.catalog, project, {
      entry: this.entry,
      homes: record.homes,
      unaffected,
    });
    const own = [...checked.items].filter(([, { found }]) => found.label.module.source.file === file);
    this.names.set(file, new Map(own.map(([pointer, { found }]) => [pointer, locationOf(found.label)])));
    const fold = foldSource(checked, record.texts);
    const catalog = this.folded.with(fold, unaffected);
    this.entries.set(
      file,
      catalog.tools.filter((_, index) => !unaffected.has(`/tools/${index}`)),
    );
    const isOutdated = outdatedBy(record.shapes, shapesOf(checked));
    const findings = applyPolicy(this.linter.lint(catalog), this.config).findings.filter(
      (finding) => !fold.unknown.has(finding.pointer ?? '') && !isOutdated(finding),
    );
    return placeInSource(
      checked.showing(catalog),
      acceptedIn(this.baselines, catalog.tools).lower(findings),
      CATALOG_RULES,
    )
      .filter(({ location }) => location?.file === file)
      .map((finding) => ({ ...finding, patches: finding.patches?.map((patch) => withinFile(patch, file)) }));
  }

  toolsIn(file: string): DeclaredTool[] {
    const { serverName } = this.record;
    return this.catalog.tools.flatMap((tool, index) => {
      const location = this.names.get(file)?.get(`/tools/${index}`);
      if (!location) return [];
      return { name: String(member(tool, 'name')), location, tokens: toolTokens(tool), serverName };
    });
  }

  /** The items whose files do not import this one. */
  private itemsApartFrom(file: string): Set<string> {
    const { project, record } = this;
    const apart = new Set(
      [...new Set(Object.values(record.homes))].filter((home) => !project.reachableFrom(home).has(file)),
    );
    return new Set(Object.keys(record.homes).filter((pointer) => apart.has(record.homes[pointer]!)));
  }
}

/** Who else uses another file's literals has not been looked at. */
function withinFile(patch: Patch, file: string): Patch {
  return patch.edits?.every(({ location }) => location.file === file)
    ? patch
    : { ...patch, edits: undefined };
}
