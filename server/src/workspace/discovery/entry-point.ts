import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';

/** What a command runs in the end, behind its interpreters and wrappers. */
export type EntryPoint =
  /** A script, a binary or a project's folder. */
  | { kind: 'path'; path: string }
  /** A program or package that is looked up by name from this folder. */
  | { kind: 'name'; name: string; cwd: string };

const INTERPRETER =
  /^(node(js|mon)?|tsx|ts-node(-esm|-dev)?|vite-node|jiti|python[\d.]*w?|py|ruby|php|perl|java|fastmcp|mcp|uvicorn|bash|sh|zsh|cmd|pwsh|powershell)$/;
const WRAPPER = /^(env|cross-env|dotenvx?|uv|poetry|pdm|pipenv|hatch|bundle|go|run|watch|tool|\w+=.*)$/s;
/** These fetch or look up a package by name. */
const PACKAGE_RUNNER = /^(npx|pnpx|bunx|uvx|pipx|dlx|exec|x)$/;
/** These run the project in their folder, or a script that it defines. */
const PROJECT_RUNNER = /^(npm|pnpm|yarn|bun|deno|cargo|dotnet|mvnw?|gradlew?|make|just|swift|mix)$/;
const FOLDER_FLAG = /^(--directory|--project|--prefix|--cwd|--dir|-C)$/;
const VALUE_FLAG =
  /^(-r|--require|--import|--loader|--env-file|--tsconfig|--config|--with(-editable|-requirements)?|--python|--extra|--group|--filter|--bin|--tags|-tags|-p|--package|-f|-e|--eval|-W|-X)$/;
const SHELL = /^(bash|sh|zsh|cmd|pwsh|powershell)$/;

const programName = (word: string): string => word.replace(/^.*[\\/]|\.(exe|cmd|bat)$/gi, '');

/** Not `@scope/name`, `npm:name`, a URL or `example.com/module@v1`. */
function pathOf(word: string, cwd: string): string | undefined {
  if (/^(@|[a-z+]{2,}:)/i.test(word) && !word.includes('.py:')) return undefined;
  const path = resolve(cwd, word.replace(/\.py:\w+$/, '.py'));
  const isPlainlyPath = /^([.\\/]|[a-z]:)|\.([cm]?[jt]sx?|py|rb|php|sh|go|jar|dll)$/i.test(word);
  const mayBeUnbuilt = /^[\w-]+[\\/]/.test(word) && !word.includes('@');
  return isPlainlyPath || mayBeUnbuilt ? path : undefined;
}

function pythonModule(name: string, cwd: string): EntryPoint {
  const [top = ''] = name.split(/[.:]/);
  const places = ['.', 'src'].flatMap((folder) => [join(cwd, folder, top), join(cwd, folder, `${top}.py`)]);
  const path = places.find((place) => existsSync(place));
  return path ? { kind: 'path', path } : { kind: 'name', name, cwd };
}

/** The last command of a shell line, which is the one that stays running. */
function inShellLine(line: string, start: string): EntryPoint | undefined {
  const commands = line.split(/&&|;/).map((command) => parseArgsStringToArgv(command));
  const cwd = commands.reduce(
    (folder, [verb, to = '.']) => (verb === 'cd' ? resolve(folder, to) : folder),
    start,
  );
  const last = commands.findLast((words) => words.length > 0) ?? [];
  return entryPointOf(last[0] === 'exec' ? last.slice(1) : last, cwd);
}

export function entryPointOf(command: readonly string[], start: string): EntryPoint | undefined {
  const words = command.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  let cwd = start;
  let launcher = '';
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    // Only the first word names a program by its path; `node bin/mcp` runs a script called mcp.
    const name = launcher === '' && !word.includes('=') ? programName(word) : word;
    if (SHELL.test(launcher) && /^(-[a-z]*c|\/c|-Command)$/i.test(word)) {
      return words.length > 1 && word.startsWith('/')
        ? entryPointOf(words, cwd)
        : inShellLine(words[0] ?? '', cwd);
    }
    if (word === '-m') return pythonModule(words[0] ?? '', cwd);
    if (word === '--' && PROJECT_RUNNER.test(launcher)) break;
    if (FOLDER_FLAG.test(word)) cwd = resolve(cwd, words.shift() ?? '.');
    else if (word === '--manifest-path') cwd = resolve(cwd, words.shift() ?? '.', '..');
    else if (VALUE_FLAG.test(word)) words.shift();
    else if (word.startsWith('-') || (launcher === 'cmd' && /^\/\w$/.test(word))) continue;
    else if (isLauncher(name, word)) launcher = name;
    else if (WRAPPER.test(name)) launcher ||= word.includes('=') ? '' : name;
    else return operand(word, words, launcher, cwd);
  }
  return PROJECT_RUNNER.test(launcher) ? { kind: 'path', path: cwd } : undefined;
}

function isLauncher(name: string, word: string): boolean {
  // `./bin/mcp` is somebody's server, and `.venv/bin/mcp` the SDK's launcher.
  if (name === 'mcp' && word !== name && !word.includes('env')) return false;
  return INTERPRETER.test(name) || PACKAGE_RUNNER.test(name) || PROJECT_RUNNER.test(name);
}

function operand(word: string, rest: string[], launcher: string, cwd: string): EntryPoint | undefined {
  // To npx, `owner/name` is a repository and `name.js` a package.
  const isPackage = PACKAGE_RUNNER.test(launcher) && !/^[.\\/]/.test(word) && !existsSync(resolve(cwd, word));
  const path = isPackage ? undefined : pathOf(word, cwd);
  if (path) return { kind: 'path', path };
  if (PROJECT_RUNNER.test(launcher) && !/^@|^(npm|jsr|https?):/.test(word))
    return { kind: 'path', path: cwd };
  if (launcher === 'uvicorn') return pythonModule(word, cwd);
  if (INTERPRETER.test(launcher) && existsSync(resolve(cwd, word)))
    return { kind: 'path', path: resolve(cwd, word) };
  // Tools that add secrets to the environment: `doppler run -- node server.js`.
  const inner = launcher === '' && rest[0] === 'run' && word !== 'docker' ? rest.indexOf('--') : -1;
  return inner >= 0 ? entryPointOf(rest.slice(inner + 1), cwd) : { kind: 'name', name: word, cwd };
}
