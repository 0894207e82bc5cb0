import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Catalog, Snapshot } from '../formats/catalog.ts';
import { isObject } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import { readText } from './files.ts';
import { localPath, makeLocalPart } from './local-folder.ts';
import { writeText } from './write.ts';

const CATALOG_SUFFIX = '.tools.json';

export interface LastCatalog {
  /** The server's name, as the file's name spells it. */
  name: string;
  /** Absolute. */
  file: string;
  catalog: Catalog;
}

/** The name may come from the server, so it is cut down to what every file system takes. */
export function lastCatalogPath(root: string, serverName: string): string {
  const safeName = serverName
    .replace(/[^\p{L}\p{N}_-]+/gu, '-')
    .slice(0, 60)
    .replace(/^-+|-+$/g, '')
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, '$1-server');
  return join(localPath(root, 'catalogs'), (safeName || 'server') + CATALOG_SUFFIX);
}

export function snapshotText(catalog: Catalog): string {
  const snapshot: Snapshot = { format: FORMATS.catalog, ...catalog };
  return `${JSON.stringify(snapshot, null, 2)}\n`;
}

/** A folder that cannot be written costs the user a view of the catalog, not the check. */
export async function saveLastCatalog(root: string, file: string, text: string): Promise<void> {
  try {
    makeLocalPart(root, 'catalogs');
    await writeText(file, text, { fsync: false });
  } catch {
    // The findings stand without it.
  }
}

/** The catalog of each server that has been checked here. A damaged file is passed over. */
export async function readLastCatalogs(root: string): Promise<LastCatalog[]> {
  const folder = localPath(root, 'catalogs');
  const names = await readdir(folder).catch(() => []);
  const read = names
    .filter((name) => name.endsWith(CATALOG_SUFFIX))
    .sort()
    .map(async (name): Promise<LastCatalog[]> => {
      const file = join(folder, name);
      const stored = await readStored(file, FORMATS.catalog);
      if (!Array.isArray(stored?.tools)) return [];
      return [{ name: name.slice(0, -CATALOG_SUFFIX.length), file, catalog: stored as Catalog }];
    });
  return (await Promise.all(read)).flat();
}

async function readStored(file: string, format: string): Promise<Record<string, unknown> | undefined> {
  try {
    const stored: unknown = JSON.parse(await readText(file));
    return isObject(stored) && stored.format === format ? stored : undefined;
  } catch {
    return undefined;
  }
}
