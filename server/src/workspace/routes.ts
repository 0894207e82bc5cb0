import { resolve } from 'node:path';
import { faultsError } from '../formats/errors.ts';
import type { Surface } from '../formats/run-config.ts';
import type { KnownCatalog, KnownSurface } from '../lint/records/routes.ts';
import { CatalogText } from '../locate/json/catalog-text.ts';
import { Lines } from '../locate/lines.ts';
import { readText, workspacePath } from './files.ts';

/** A catalog that is read for its names. */
export interface CatalogFile extends KnownCatalog {
  /** Absolute. */
  path: string;
}

export async function readCatalogFile(root: string, path: string): Promise<CatalogFile> {
  const label = workspacePath(root, path);
  const lines = new Lines(label, await readText(path, label));
  const { catalog, faults } = new CatalogText(lines);
  const [fault] = faults;
  if (fault) throw faultsError([{ message: fault.message, location: lines.location(fault.span) }]);
  return { label, path, tools: catalog.tools };
}

/** A surface with the routes that its file lists. `folder` is that of the configuration. */
export async function loadSurface(root: string, folder: string, surface: Surface): Promise<KnownSurface> {
  if (surface.routes === undefined) return { surface };
  return { surface, routes: await readCatalogFile(root, resolve(folder, surface.routes)) };
}
