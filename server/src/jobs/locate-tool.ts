import type { Catalog } from '../formats/catalog.ts';
import type { Finding, Location } from '../formats/finding.ts';
import { member, toPointer, valueAt, type Json } from '../formats/json.ts';
import type { SourceRecord } from '../formats/source-record.ts';
import type { Route } from '../lint/records/routes.ts';
import { CatalogPlacer } from '../locate/json/place.ts';
import { placeInSource } from '../locate/source/place.ts';
import { Project } from '../locate/source/project.ts';
import { SourceMap } from '../locate/source/source-map.ts';
import { readLastCatalogs } from '../workspace/last-catalog.ts';
import { readSources } from '../workspace/source-files.ts';
import type { CatalogFile, Survey } from '../workspace/survey.ts';

/** The locators take findings. */
function marker(tool: Json | undefined, index: number, argument?: string): Finding {
  const path = ['inputSchema', 'properties', argument ?? ''];
  const isThere = argument !== undefined && valueAt(tool, path) !== undefined;
  const pointer = toPointer(['tools', index, ...(isThere ? path : ['name'])]);
  return { rule: '', code: '', severity: 'info', message: '', pointer, anchor: isThere ? 'key' : undefined };
}

/** A checked catalog, against the source as it is now. */
export async function lastSourceMap(
  root: string,
  catalog: Catalog,
  { start, homes }: SourceRecord,
): Promise<SourceMap> {
  const { files, entry } = await readSources(root, start);
  const project = new Project(files);
  await project.prepare([...new Set(Object.values(homes))]);
  return new SourceMap(catalog, project, { entry, homes });
}

/** Where a route's tool, or one of its arguments, is declared: in source if a check has shown that, else in its catalog. */
export async function locateTool(
  { folder }: Survey,
  route: Route,
  argument?: string,
): Promise<Location | undefined> {
  const name = member(route.tool, 'name');
  for (const { catalog, record } of await readLastCatalogs(folder)) {
    const index = catalog.tools.findIndex((tool) => member(tool, 'name') === name);
    if (!record?.homes[`/tools/${index}`]) continue;
    const map = await lastSourceMap(folder, catalog, record);
    const [placed] = placeInSource(map, [marker(catalog.tools[index], index, argument)], []);
    if (placed?.location && !placed.location.read_only) return placed.location;
  }
  const { text } = route.catalog as Partial<CatalogFile>;
  return text && new CatalogPlacer(text).withLocation(marker(route.tool, route.index, argument)).location;
}
