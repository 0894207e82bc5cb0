import { dirname, resolve } from 'node:path';
import { advice } from '../../formats/advice.ts';
import type { Config } from '../../formats/config.ts';
import { InputError } from '../../formats/errors.ts';
import type { RunRequest } from '../../formats/job.ts';
import { CONFIG_FILE } from '../../formats/names.ts';
import type { Surface } from '../../formats/run-config.ts';
import { listOf } from '../../formats/words.ts';
import type { CatalogText } from '../../locate/json/catalog-text.ts';
import { configured } from './request.ts';
import { readCatalogText } from './survey.ts';

export interface ChosenSurface {
  surface: Surface;
  surfaceName: string | undefined;
  routesFile: CatalogText | undefined;
}

export async function readSurface(
  request: Pick<RunRequest, 'root' | 'configFile' | 'surface'>,
  config: Config,
): Promise<ChosenSurface> {
  const { root, configFile = CONFIG_FILE } = request;
  const surfaceName = request.surface ?? onlySurface(config);
  const surface: Surface =
    surfaceName === undefined ? { kind: 'individual' } : configured('surface', surfaceName, config.surfaces);
  if (surface.kind === 'dynamic' && surface.execute_tool === undefined)
    throw new InputError(`${CONFIG_FILE}: the dynamic surface "${surfaceName}" needs an "execute_tool".`);
  const folder = dirname(resolve(root, configFile));
  const routesFile =
    surface.routes === undefined ? undefined : await readCatalogText(root, resolve(folder, surface.routes));
  return { surface, surfaceName, routesFile };
}

function onlySurface({ surfaces = {} }: Config): string | undefined {
  const names = Object.keys(surfaces);
  if (names.length > 1)
    throw new InputError(
      `${advice({ terminal: 'Choose a surface with --surface.', editor: 'The editor runs on one surface, so run these cases in a terminal.' })} There are ${listOf(names)}.`,
    );
  return names[0];
}
