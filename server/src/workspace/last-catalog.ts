import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Catalog, Snapshot } from '../formats/catalog.ts';
import { documentText, isObject } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import type { SourceRecord } from '../formats/source-record.ts';
import { readText } from './files.ts';
import { localPath, makeLocalPart } from './local-folder.ts';
import { writeText } from './write.ts';

const CATALOG_SUFFIX = '.tools.json';
const RECORD_SUFFIX = '.sources.json';

export interface LastCatalog {
  catalog: Catalog;
  /** Missing if none of the catalog comes from this workspace's source. */
  record?: SourceRecord;
}

/** The name may come from the server, so it is cut down to what every file system takes. */
export function fileNameFor(serverName: string): string {
  const safeName = serverName
    .replace(/[^\p{L}\p{N}_-]+/gu, '-')
    .slice(0, 60)
    .replace(/^-+|-+$/g, '')
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, '$1-server');
  return safeName || 'server';
}

export function lastCatalogPath(root: string, serverName: string): string {
  return join(localPath(root, 'catalogs'), fileNameFor(serverName) + CATALOG_SUFFIX);
}

export function snapshotText(catalog: Catalog): string {
  const snapshot: Snapshot = { format: FORMATS.catalog, ...catalog };
  return documentText(snapshot);
}

/** A folder that cannot be written costs the user a view of the catalog, not the check. */
export async function saveLastCatalog(
  root: string,
  file: string,
  text: string,
  record?: SourceRecord,
): Promise<void> {
  try {
    makeLocalPart(root, 'catalogs');
    // The catalog goes last, as the language server takes its change as the signal to read both.
    if (record) await writeText(recordPath(file), JSON.stringify(record), { fsync: false });
    else await rm(recordPath(file), { force: true });
    await writeText(file, text, { fsync: false });
  } catch {
    // The findings stand without it.
  }
}

function recordPath(catalogFile: string): string {
  return catalogFile.slice(0, -CATALOG_SUFFIX.length) + RECORD_SUFFIX;
}

/** The catalog of each server that has been checked here, the latest first. A damaged file is passed over. */
export async function readLastCatalogs(root: string): Promise<LastCatalog[]> {
  const folder = localPath(root, 'catalogs');
  const names = await readdir(folder).catch(() => []);
  const read = names
    .filter((name) => name.endsWith(CATALOG_SUFFIX))
    .map(async (name): Promise<(LastCatalog & { savedAt: number })[]> => {
      const file = join(folder, name);
      const [catalog, record, savedAt] = await Promise.all([
        readStored<Catalog>(file, FORMATS.catalog),
        readStored<SourceRecord>(recordPath(file), FORMATS.sources),
        stat(file).then(
          ({ mtimeMs }) => mtimeMs,
          () => 0,
        ),
      ]);
      if (!Array.isArray(catalog?.tools)) return [];
      const isWhole =
        typeof record?.start === 'string' && [record.homes, record.texts, record.shapes].every(isObject);
      return [
        {
          catalog,
          record: isWhole ? record : undefined,
          savedAt,
        },
      ];
    });
  return (await Promise.all(read)).flat().sort((a, b) => b.savedAt - a.savedAt);
}

async function readStored<T>(file: string, format: string): Promise<T | undefined> {
  try {
    const stored: unknown = JSON.parse(await readText(file));
    return isObject(stored) && stored.format === format ? (stored as T) : undefined;
  } catch {
    return undefined;
  }
}
