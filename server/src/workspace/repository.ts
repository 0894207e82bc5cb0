import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../formats/errors.ts';
import { CONFIG_FILE, LOCAL_FOLDER } from '../formats/names.ts';
import type { Repository } from '../report/kind.ts';
import { isInside, workspacePath } from './files.ts';

/** Files that are nearly always committed, those that say most of a server first. */
const ANCHORS = [
  CONFIG_FILE,
  '.mcp.json',
  'package.json',
  'pyproject.toml',
  'go.mod',
  'Cargo.toml',
  'README.md',
];
const NEVER_COMMITTED = [LOCAL_FOLDER, 'node_modules', 'site-packages'];

/** The git repository that holds the workspace or, outside any, the workspace itself. */
export function repositoryOf(root: string, anchor?: string): Repository {
  const workspace = realpathSync(root);
  const top = topOf(workspace) ?? workspace;
  const paths = new Map<string, string | undefined>();
  const pathOf = (file: string): string | undefined => {
    if (!paths.has(file)) paths.set(file, committedPath(top, resolve(workspace, file)));
    return paths.get(file);
  };
  if (anchor !== undefined && !(existsSync(resolve(workspace, anchor)) && pathOf(anchor)))
    throw new InputError(`--anchor ${anchor} is not a file of this repository.`);
  const usual = [workspace, top].flatMap((folder) => ANCHORS.map((name) => join(folder, name)));
  return { pathOf, anchor: pathOf(anchor ?? usual.find(existsSync) ?? CONFIG_FILE) ?? CONFIG_FILE };
}

function topOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : topOf(dirname(folder));
}

function committedPath(top: string, file: string): string | undefined {
  // GitHub follows no link. A saved report may name a file that is gone.
  const real = existsSync(file) ? realpathSync(file) : file;
  if (!isInside(top, real)) return undefined;
  const path = workspacePath(top, real);
  return path === '' || path.split('/').some((name) => NEVER_COMMITTED.includes(name)) ? undefined : path;
}
