import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { faultsError } from '../formats/errors.ts';
import type { Json } from '../formats/json.ts';
import { CATALOG_FILES, LOCAL_FOLDER } from '../formats/names.ts';
import type { Surface } from '../formats/run-config.ts';
import type { KnownCatalog, Routes } from '../lint/records/routes.ts';
import { CatalogText } from '../locate/json/catalog-text.ts';
import { Lines } from '../locate/lines.ts';
import type { LoadedCase } from './cases.ts';
import { isInside, readText, workspacePath } from './files.ts';
import { filesNamed, isNamed } from './find-files.ts';
import { localPath } from './local-folder.ts';

export interface CatalogFile extends KnownCatalog {
  /** Absolute. */
  path: string;
  text: CatalogText;
}

/** What the files of one configuration are checked against. Each thing is read once, when it is first wanted. */
export class Survey {
  private readonly known = new Map<string, Promise<unknown>>();

  /** `folder` is that of the configuration. */
  constructor(
    readonly root: string,
    readonly folder: string = root,
  ) {}

  /** For when a file has changed on disk. */
  forget(): void {
    this.known.clear();
  }

  catalog(path: string): Promise<CatalogFile> {
    return this.once(`catalog ${path}`, async () => {
      const file = workspacePath(this.root, path);
      const text = new CatalogText(new Lines(file, await readText(path, file)));
      const [fault] = text.faults;
      if (fault) throw faultsError([{ message: fault.message, location: text.lines.location(fault.span) }]);
      const label = file.split(/[\\/]/).includes(LOCAL_FOLDER) ? `the last checked catalog (${file})` : file;
      return { label, path, text, tools: text.catalog.tools };
    });
  }

  /**
   * The catalogs for a file's names: of `named`, the nearest or else all; else the nearest on disk; else the
   * last checked ones. One that cannot be read is an input error.
   */
  async catalogsFor(path: string, named: readonly string[] = []): Promise<CatalogFile[]> {
    const top = [this.root, this.folder].find((folder) => isInside(folder, path)) ?? dirname(path);
    let paths: readonly string[] = [];
    for (let folder = dirname(path); paths.length === 0; folder = dirname(folder)) {
      paths =
        named.length > 0 ? named.filter((one) => dirname(one) === folder) : await this.catalogsIn(folder);
      if (folder === top || folder === dirname(folder)) break;
    }
    if (paths.length === 0) paths = named.length > 0 ? named : await this.lastCatalogs();
    return Promise.all(paths.map((one) => this.catalog(one)));
  }

  /** The paths of every catalog below the configuration, and of the last checked ones. */
  allCatalogs(): Promise<string[]> {
    return this.once('all', async () => [
      ...(await filesNamed(CATALOG_FILES, this.folder)),
      ...(await this.lastCatalogs()),
    ]);
  }

  /** The routes that a case can name, our own for resources and prompts among them. */
  async routes(catalogs: readonly KnownCatalog[], surfaces: readonly Surface[]): Promise<Routes> {
    const [{ Routes }, { BRIDGES }] = await Promise.all([
      import('../lint/records/routes.ts'),
      import('../agent/bridge.ts'),
    ]);
    const tools: Json[] = BRIDGES.map(({ route, description, inputSchema }) => ({
      name: route,
      description,
      inputSchema,
    }));
    const known = surfaces.map(async (surface) => ({
      surface,
      routes:
        surface.routes === undefined ? undefined : await this.catalog(resolve(this.folder, surface.routes)),
    }));
    return new Routes(catalogs, await Promise.all(known), { label: 'the bridge tools of a run', tools });
  }

  /** Undefined while a file of cases is faulty. */
  cases(): Promise<LoadedCase[] | undefined> {
    return this.once('cases', async () =>
      (await import('./cases.ts')).loadCases(this.root, [this.folder]).catch(() => undefined),
    );
  }

  /** The names of the declared servers, and of those among them that have no last catalog. */
  servers(): Promise<{ declared: string[]; unchecked: string[] }> {
    return this.once('servers', async () => {
      const [{ discoverServers }, { lastCatalogPath }] = await Promise.all([
        import('./discovery/index.ts'),
        import('./last-catalog.ts'),
      ]);
      const declared = (await discoverServers(this.folder)).servers.map(({ name }) => name);
      return {
        declared,
        unchecked: declared.filter((name) => !existsSync(lastCatalogPath(this.folder, name))),
      };
    });
  }

  private async lastCatalogs(): Promise<string[]> {
    const own = await this.catalogsIn(localPath(this.folder, 'catalogs'));
    return own.length > 0 ? own : this.catalogsIn(localPath(this.root, 'catalogs'));
  }

  private catalogsIn(folder: string): Promise<string[]> {
    return this.once(`folder ${folder}`, async () => {
      const names = await readdir(folder).catch(() => []);
      return names
        .filter((name) => isNamed(name, CATALOG_FILES))
        .sort()
        .map((name) => join(folder, name));
    });
  }

  private once<T>(key: string, read: () => Promise<T>): Promise<T> {
    if (!this.known.has(key)) this.known.set(key, read());
    return this.known.get(key) as Promise<T>;
  }
}
