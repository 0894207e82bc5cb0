// Tells from a server's command whether its code is this workspace's, and where that code starts.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import escapeRegExp from 'escape-string-regexp';
import type { Launch, StdioLaunch } from '../formats/target.ts';
import { languageOf, type Language } from '../locate/source/model.ts';
import { isInside } from './files.ts';

interface ServerOrigin {
  /** The entry file if the command names one, or else the nearest folder. Absolute. */
  start: string;
  /** Nothing shows where its code is, as with a URL, a container or a compiled program. */
  isDoubtful?: boolean;
  /** The only language that it can be written in. */
  language?: Language;
}

const INSTALLED = /(^|[\\/])(node_modules|site-packages|\.?venv)([\\/]|$)/;
const FETCHES_PACKAGE = /^(npx|bunx|pnpx|uvx|pipx|dlx)$/;
const RUNS_FILES = /^(tsx|ts-node(-esm)?|vite-node|jiti|bun|deno|node|nodemon|fastmcp|mcp|python[\d.]*)$/;
const RUNS_PROJECT = /^(npm|pnpm|yarn|bun|deno|node|uv|poetry|pdm|hatch|pipenv|go|make|just|task)$/;
const RUNS_INSTALLED = /^(uv|poetry|pdm|hatch|pipenv)$/;
const LOADER = /node_modules[\\/](tsx|ts-node|vite-node|jiti|npm)[\\/]/;
const FOLDER_OPTION = /^(--directory|--project|--prefix|--cwd|--dir|-C|--from)$/;
const OPTION_WITH_VALUE = /^(--import|--require|-r|--loader|--with|--python|--package|-p|--env-file)$/;

const programName = (command: string): string =>
  basename(command).replace(/\.(exe|cmd|bat)$|(?<=.)@[^/]*$/i, '');

/** Undefined for a server that is known to come from elsewhere. */
export function serverOrigin(root: string, launch: Launch): ServerOrigin | undefined {
  if (launch.transport !== 'stdio') return { start: root, isDoubtful: true };
  const realRoot = realpathSync(root);
  /** The path under `root`, if it is the workspace's own. */
  const own = (path: string): string | undefined => {
    const real = realpathSync(path);
    const inside = real.slice(realRoot.length);
    return isInside(realRoot, real) && !INSTALLED.test(inside) ? join(root, inside) : undefined;
  };
  const originAt = (path: string | undefined): ServerOrigin | undefined => {
    const start = path !== undefined && existsSync(path) ? own(path) : undefined;
    return start === undefined ? undefined : { start };
  };

  const { words, folder } = readCommand(launch);
  let runner: string | undefined;
  let fetches = false;
  for (const [index, word] of words.entries()) {
    const name = programName(word);
    const path = resolve(folder, word.replace(/(\.py):\w+$/, '$1'));
    const file = /[\\/.]/.test(word) && existsSync(path) ? realpathSync(path) : undefined;
    if (word.startsWith('-')) continue;
    if (FETCHES_PACKAGE.test(name)) fetches = true;
    else if (RUNS_PROJECT.test(name) || RUNS_FILES.test(name) || LOADER.test(word)) {
      runner = RUNS_PROJECT.test(name) ? name : runner;
      fetches = false;
    } else if (words[index - 1] === '-m') return originAt(pythonModule(folder, word, launch.env.PYTHONPATH));
    else if (file && (languageOf(file) || fetches || runner)) return originAt(file);
    else if (fetches) return declaresProgram(folder, name) ? originAt(folder) : undefined;
    else if (declaresProgram(folder, name)) return originAt(folder);
    else if (file && own(file) && statSync(file).isFile()) return { start: dirname(own(file)!) };
  }
  // These also run programs that are merely installed.
  const start = originAt(folder)?.start;
  if (runner) return start === undefined ? undefined : { start, isDoubtful: RUNS_INSTALLED.test(runner) };
  // Any other program can be this workspace's only if it was compiled from it, or is in a container.
  const isContainer = words.some((word) => /^(docker|podman)$/.test(programName(word)));
  return { start: start ?? root, isDoubtful: true, language: isContainer ? undefined : 'go' };
}

/** The command's words without the options that take a value, and the folder that it works in. */
function readCommand({ command, args, cwd }: StdioLaunch): { words: string[]; folder: string } {
  const all = [
    command,
    ...args.flatMap((arg, index) => (/^[-/]c$/.test(args[index - 1] ?? '') ? arg.split(/\s+/) : [arg])),
  ];
  const words: string[] = [];
  let folder = cwd;
  for (let index = 0; index < all.length; index++) {
    const word = all[index]!;
    const value = resolve(cwd, all[index + 1] ?? '');
    if (FOLDER_OPTION.test(word) && existsSync(value)) folder = value;
    if (FOLDER_OPTION.test(word) || OPTION_WITH_VALUE.test(word)) index++;
    else words.push(word);
  }
  return { words, folder };
}

function pythonModule(folder: string, name: string, searchPath = ''): string | undefined {
  return ['.', 'src', ...searchPath.split(delimiter)]
    .map((base) => resolve(folder, base, ...name.split('.')))
    .flatMap((path) => [`${path}.py`, join(path, '__main__.py')])
    .find((path) => existsSync(path));
}

/** Whether the folder's own package installs a program of this name. */
function declaresProgram(folder: string, name: string): boolean {
  const read = (file: string): string =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : '';
  const escaped = escapeRegExp(name);
  return (
    new RegExp(`"name"\\s*:\\s*"${escaped}"|"${escaped}"\\s*:\\s*"[^"]*\\.[cm]?[jt]s"`).test(
      read('package.json'),
    ) || new RegExp(`^"?${escaped}"?\\s*=\\s*["'][\\w.]+:`, 'm').test(read('pyproject.toml'))
  );
}
