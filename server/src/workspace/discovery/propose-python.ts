import { existsSync } from 'node:fs';
import { delimiter, join, posix, resolve } from 'node:path';
import { InputError } from '../../formats/errors.ts';
import { isObject, valueAt, type Json } from '../../formats/json.ts';
import type { Entry } from '../entry.ts';
import { readTextIfPresent, workspacePath } from '../files.ts';
import { likeliest, proposal, type Candidate } from './candidate.ts';
import { findMainFiles, locateIn } from './main-files.ts';

const FILE = 'pyproject.toml';
const SERVER_LIBRARY = /["'](fast)?mcp\s*(["'[<>=~!@(;])|^(fast)?mcp\s*=|^name\s*=.*\bmcp\b/im;
const SERVER_MARKS = [/^from (mcp\.server|fastmcp)\b|^import fastmcp\b/m, /^if __name__\s*==|^\w+\.run\(/m];

/** A program of the project's virtual environment, laid out for POSIX or Windows. */
function inVirtualEnv(root: string, program: string): string | undefined {
  const environments = ['.venv', 'venv', 'env', process.env.VIRTUAL_ENV ?? []].flat();
  const file = environments
    .flatMap((folder) => [
      resolve(root, folder, 'bin', program),
      resolve(root, folder, 'Scripts', `${program}.exe`),
    ])
    .find((path) => existsSync(path));
  return file && workspacePath(root, file);
}

/** uv or Poetry, if the project has its lock file and the machine has the program. */
function projectRunner(root: string): string[] | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const isInstalled = (program: string): boolean =>
    folders.some((folder) => existsSync(join(folder, program)) || existsSync(join(folder, `${program}.exe`)));
  const runner = ['uv', 'poetry'].find((name) => existsSync(join(root, `${name}.lock`)) && isInstalled(name));
  return runner ? [runner, 'run'] : undefined;
}

/** Runs Python on the working tree, whether or not the project is installed. */
function withPython(root: string, args: string[]): Entry {
  const own = inVirtualEnv(root, 'python');
  const runner = own ? undefined : projectRunner(root);
  const python = runner
    ? [...runner, 'python']
    : [own ?? (process.platform === 'win32' ? 'python' : 'python3')];
  const folders = [join(root, 'src'), root, process.env.PYTHONPATH ?? []].flat();
  return { command: [...python, ...args], env: { PYTHONPATH: folders.join(delimiter) } };
}

function scriptEntry(root: string, name: string, reference: string): Entry {
  const installed = inVirtualEnv(root, name);
  if (installed) return { command: [installed] };
  const runner = projectRunner(root);
  if (runner) return { command: [...runner, name] };
  const [module, callable = 'main'] = reference.split(/\s*[:[]\s*/);
  return withPython(root, ['-c', `from ${module} import ${callable.split('.')[0]}; ${callable}()`]);
}

async function scriptsOf(text: string): Promise<[string, string][]> {
  const { parse, TomlError } = await import('smol-toml');
  let project: Json;
  try {
    project = parse(text) as Json;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The library's own message goes on to quote the file, which may hold a token.
    const cause = error.message.split('\n')[0]!.replace(/^.*?: /, '');
    throw new InputError(`${FILE}:${error.line}:${error.column}: Not valid TOML: ${cause}.`);
  }
  const scripts = valueAt(project, ['project', 'scripts']) ?? valueAt(project, ['tool', 'poetry', 'scripts']);
  const entries = Object.entries(isObject(scripts) ? scripts : {});
  return entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
}

/** A project with no script to its name: the file that builds a server and runs it. */
async function proposeFiles(root: string, globs: string[]): Promise<Candidate[]> {
  const mains = await findMainFiles(root, globs, SERVER_MARKS);
  return likeliest(mains, ({ file }) => posix.basename(file)).map((location) => {
    const module = location.file.replace(/^src\/|(\/__main__)?\.py$/g, '').replaceAll('/', '.');
    // A file in a package is run as a module, or its relative imports would fail.
    const inPackage = location.file.includes('/') && existsSync(join(root, location.file, '../__init__.py'));
    return proposal(module, location, withPython(root, inPackage ? ['-m', module] : [location.file]));
  });
}

export async function proposePython(root: string): Promise<Candidate[]> {
  const text = await readTextIfPresent(join(root, FILE), FILE);
  if (text === undefined) {
    return existsSync(join(root, 'requirements.txt')) ? proposeFiles(root, ['*.py', 'src/*.py']) : [];
  }
  if (!SERVER_LIBRARY.test(text)) return [];
  const byReference = new Map((await scriptsOf(text)).map((script) => [script[1], script]));
  if (byReference.size === 0) return proposeFiles(root, ['*.py', '*/*.py', 'src/*/*.py']);
  const location = locateIn(FILE, text, /^\[.*scripts\]/m);
  return likeliest([...byReference.values()], ([name]) => name).map(([name, reference]) =>
    proposal(name, location, scriptEntry(root, name, reference)),
  );
}
