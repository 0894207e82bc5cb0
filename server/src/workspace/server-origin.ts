// Tells from a server's command whether its code is this workspace's, and where that code starts.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Launch, StdioLaunch } from '../formats/target.ts';
import { languageOf } from '../locate/source/model.ts';
import { isInside } from './files.ts';

export interface ServerOrigin {
  /** The entry file if the command names one, or else the nearest folder. Absolute. */
  start: string;
  /** Nothing shows where its code is, as with a URL, a container or a compiled program. */
  isDoubtful?: boolean;
}

const INSTALLED = /(^|[\\/])(node_modules|site-packages|\.?venv)([\\/]|$)/;
const FETCHES_PACKAGE = /^(npx|bunx|pnpx|uvx|pipx|dlx)$/;
const RUNS_FILES = /^(tsx|ts-node(-esm)?|vite-node|jiti|bun|deno|node|nodemon|fastmcp|mcp|python[\d.]*)$/;
const RUNS_PROJECT = /^(npm|pnpm|yarn|bun|deno|node|uv|poetry|pdm|hatch|pipenv|go|make|just|task)$/;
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
  const originAt = (path: string): ServerOrigin | undefined => {
    const start = existsSync(path) ? own(path) : undefined;
    return start === undefined ? undefined : { start };
  };

  const { words, folder } = readCommand(launch);
  let runsProject = false;
  for (const [index, word] of words.entries()) {
    const previous = programName(words[index - 1] ?? '');
    const path = resolve(folder, word.replace(/(\.py):\w+$/, '$1'));
    if (previous === '-m') return originAt(pythonModule(folder, word) ?? '');
    if (word.startsWith('-')) continue;
    if (languageOf(path) && existsSync(path)) return originAt(path);
    const name = programName(word);
    const isFetched = words
      .slice(0, index)
      .findLast((other) => !other.startsWith('-'))
      ?.match(/[^\\/]*$/)?.[0];
    if (FETCHES_PACKAGE.test(programName(isFetched ?? '')) && !RUNS_FILES.test(name)) {
      if (word.startsWith('.') || folder !== launch.cwd)
        return originAt(word.startsWith('.') ? path : folder);
      return declaresProgram(folder, word) ? originAt(folder) : undefined;
    }
    if (previous === 'run' && programName(words[0]!) === 'go') return originAt(path);
    if (RUNS_PROJECT.test(name)) runsProject = true;
    else if (!RUNS_FILES.test(name) && existsSync(path) && /[\\/.]/.test(word)) {
      // A link in node_modules/.bin leads to the file that runs.
      if (languageOf(realpathSync(path))) return originAt(realpathSync(path));
      if (index > 0 && runsProject) return originAt(path);
      if (own(path) && statSync(path).isFile()) return { start: dirname(own(path)!) };
    }
  }
  const start = originAt(folder)?.start;
  const program = programName(words.findLast((_, index) => index === 0 || words[index - 1] === 'run')!);
  if (start !== undefined && declaresProgram(folder, program)) return { start };
  const isInstalled =
    words[0] !== undefined && INSTALLED.test(words[0]) && !RUNS_FILES.test(programName(words[0]));
  if (isInstalled) return undefined;
  if (runsProject)
    return start === undefined
      ? undefined
      : { start, isDoubtful: /^(uv|poetry|pdm|pipenv)$/.test(programName(words[0]!)) };
  return { start: start ?? root, isDoubtful: true };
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

function pythonModule(folder: string, name: string): string | undefined {
  return ['.', 'src']
    .map((base) => join(folder, base, ...name.split('.')))
    .flatMap((path) => [`${path}.py`, join(path, '__main__.py')])
    .find((path) => existsSync(path));
}

/** Whether the folder's own package installs a program of this name. */
function declaresProgram(folder: string, name: string): boolean {
  const read = (file: string): string =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : '';
  const escaped = name.replace(/[^\w]/g, '\\$&');
  return (
    new RegExp(`"name"\\s*:\\s*"${escaped}"|"${escaped}"\\s*:\\s*"[^"]*\\.[cm]?[jt]s"`).test(
      read('package.json'),
    ) || new RegExp(`^"?${escaped}"?\\s*=\\s*["'][\\w.]+:`, 'm').test(read('pyproject.toml'))
  );
}
