import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '../formats/config.ts';
import { InputError } from '../formats/errors.ts';
import { member } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import { readText, readTextIfPresent, workspacePath } from './files.ts';

/** The workspace's configuration, empty if it has none. A faulty one is an input error with its place. */
export async function loadConfig(root: string, configFile?: string): Promise<Config> {
  const file = configFile ? resolve(root, configFile) : join(root, CONFIG_FILE);
  const shownAs = workspacePath(root, file);
  const text = await (configFile ? readText : readTextIfPresent)(file, shownAs);
  if (text === undefined) return {};
  const [{ Config: shape }, { parseAs }, { JsoncFile }] = await Promise.all([
    import('../formats/config.ts'),
    import('../locate/shape.ts'),
    import('../locate/jsonc.ts'),
  ]);
  // A newer file may have keys that we do not know, so its version is the fault to name.
  const version = member(new JsoncFile(shownAs, text).strictValue(), 'version');
  if (typeof version === 'number' && version > 1)
    throw new InputError(`${shownAs} has version ${version}. Only version 1 can be read. Update MCP Assay.`);
  return parseAs(shape, shownAs, text);
}

/** The configuration nearest above a file. For a file within the root, the search ends there. */
export function nearestConfig(root: string, file: string): string | undefined {
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    const path = join(folder, CONFIG_FILE);
    if (existsSync(path)) return path;
    if (folder === root || folder === dirname(folder)) return undefined;
  }
}
