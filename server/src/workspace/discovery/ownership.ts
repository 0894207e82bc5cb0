import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import escapeRegExp from 'escape-string-regexp';
import type { Entry } from '../entry.ts';
import { isInside } from '../files.ts';
import { entryPointOf } from './entry-point.ts';

const LOOPBACK =
  /^\w+:\/\/([^/@]*@)?(([\w-]+\.)*localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(:[^/@]*)?([/?]|$)/i;
const INSTALLED = /(^|[\\/])(node_modules|site-packages|vendor|\.?venv|\.?env)([\\/]|$)/;

const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** In the workspace, and not among the packages that are installed there. */
export function isOwnPath(root: string, path: string): boolean {
  const within = (folder: string, file: string): boolean =>
    isInside(folder, file) && !INSTALLED.test(relative(folder, file));
  return within(root, path) || within(realPath(root), realPath(path));
}

/** Whether a project file in the folder gives this name to the project or to one of its programs. */
function isOwnProgram(name: string, folder: string): boolean {
  const textOf = (file: string): string =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : '';
  const word = escapeRegExp(name);
  const inBin = new RegExp(
    `"bin"\\s*:\\s*\\{[^}]*"${word}"\\s*:|^\\s{0,4}"name"\\s*:\\s*"(@[^/"]+/)?${word}"`,
    'm',
  );
  const inScripts = new RegExp(`^\\[(project|tool\\.poetry)\\.scripts\\][^[]*^["']?${word}["']?\\s*=`, 'm');
  return inBin.test(textOf('package.json')) || inScripts.test(textOf('pyproject.toml'));
}

/** Whether the server is the one that is written here. Being given the workspace as an argument is not enough. */
export function isOwn({ command = [], url, cwd = '.' }: Entry, root: string): boolean {
  if (url !== undefined) return LOOPBACK.test(url);
  const point = entryPointOf(command, resolve(root, cwd));
  if (!point) return false;
  if (point.kind === 'name') return isOwnPath(root, point.cwd) && isOwnProgram(point.name, point.cwd);
  // A project's own console script is installed in its virtual environment, beside those of others.
  const script = basename(point.path, '.exe');
  return isOwnPath(root, point.path) || (isInside(root, point.path) && isOwnProgram(script, root));
}
