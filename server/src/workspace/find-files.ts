import { stat } from 'node:fs/promises';
import { posix, resolve } from 'node:path';
import { InputError } from '../formats/errors.ts';

const SKIPPED = ['**/node_modules/**', '**/venv/**'];

async function matching(patterns: string[], cwd: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const paths = await glob(patterns, { cwd, ignore: SKIPPED, absolute: true, expandDirectories: false });
  return paths.map((path) => resolve(path)).sort();
}

/** The files of these names in a folder and below, as absolute paths. Hidden folders are left out. */
export function filesNamed(names: readonly string[], folder: string): Promise<string[]> {
  return matching(
    names.map((name) => `**/${name}`),
    folder,
  );
}

export interface FolderSearch {
  find(folder: string): Promise<string[]>;
  /** Ends "… holds no ". */
  what: string;
}

/** Files, folders and globs as absolute paths, each once. One that yields no file is an input error. */
export async function expandPaths(
  root: string,
  given: readonly string[],
  search: FolderSearch,
): Promise<string[]> {
  const expand = async (argument: string): Promise<string[]> => {
    const path = resolve(root, argument);
    const entry = await stat(path).catch(() => undefined);
    if (entry ? !entry.isDirectory() : !/[*?[{]/.test(argument)) return [path];
    const pattern = process.platform === 'win32' ? argument.replaceAll('\\', '/') : argument;
    const paths = await (entry ? search.find(path) : matching([pattern], root));
    if (paths.length > 0) return paths;
    throw new InputError(entry ? `${argument} holds no ${search.what}.` : `No file matches ${argument}.`);
  };
  const paths = new Set<string>();
  for (const argument of given) for (const path of await expand(argument)) paths.add(path);
  return [...paths];
}

/** In `names`, a leading `*` stands for anything. */
export function isNamed(file: string, names: readonly string[]): boolean {
  const base = posix.basename(file.replaceAll('\\', '/'));
  return names.some((name) => (name[0] === '*' ? base.endsWith(name.slice(1)) : base === name));
}
