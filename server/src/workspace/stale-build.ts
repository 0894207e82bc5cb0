import { existsSync, statSync } from 'node:fs';
import { dirname, extname, join, relative, sep } from 'node:path';
import { CONFIG_FILE } from '../formats/names.ts';
import type { StdioLaunch, Target } from '../formats/target.ts';
import { entryPointOf } from './discovery/entry-point.ts';
import { isOwnPath } from './discovery/ownership.ts';
import { isInside, workspacePath } from './files.ts';

const OUTPUT_FOLDER = /^(dist|build|out|lib)$/;
const NOT_SOURCE = [
  '**/{node_modules,vendor,dist,build,out,target,obj,test,tests,__tests__,testdata,examples,scripts,docs}/**',
  '**/*{.d,.test,.spec,.config,_test}.*',
];

interface Built {
  project: string;
  sources: string;
  /** The folder of compiled scripts, any of which an incremental build may be the only one to rewrite. */
  output?: string;
}

function enclosing(root: string, file: string, manifest: string): string | undefined {
  for (let folder = dirname(file); isInside(root, folder); folder = dirname(folder)) {
    if (existsSync(join(folder, manifest))) return folder;
    if (folder === dirname(folder)) break;
  }
  return undefined;
}

/** What the file was built from, or undefined if it is source itself. */
function builtFrom(root: string, file: string): Built | undefined {
  const extension = extname(file);
  if (extension === '.jar') return { project: root, sources: '**/*.{java,kt}' };
  if (extension === '.dll') return { project: root, sources: '**/*.cs' };
  if (extension === '' || extension === '.exe') {
    // A script that wraps the server is a few lines long; no compiled server is this small.
    if (statSync(file).size < 100_000) return undefined;
    const project = enclosing(root, file, 'go.mod') ?? enclosing(root, file, 'Cargo.toml');
    return project ? { project, sources: '**/*.{go,rs}' } : undefined;
  }
  const steps = relative(root, dirname(file)).split(sep);
  const index = steps.findIndex((step) => OUTPUT_FOLDER.test(step));
  if (!/^\.[cm]?js$/.test(extension) || index < 0) return undefined;
  const project = join(root, ...steps.slice(0, index));
  // Plain JavaScript is often written in lib, but what is in dist came from somewhere.
  const kinds = steps[index] === 'lib' ? 'ts,mts,cts,tsx' : 'ts,mts,cts,tsx,js,mjs,cjs';
  const sources = existsSync(join(project, 'src')) ? `src/**/*.{${kinds}}` : '**/*.{ts,mts,cts,tsx}';
  return { project, sources, output: join(project, steps[index]!) };
}

/** What `npm start` and its like come to, if the script builds nothing on the way. */
async function behindScript({ command, args, cwd }: StdioLaunch): Promise<string[]> {
  if (!/^(npm|pnpm|yarn)$/.test(command)) return [command, ...args];
  const name = args.find((word) => word !== 'run' && !word.startsWith('-')) ?? '';
  const { readPlainScript } = await import('./discovery/propose-node.ts');
  return (await readPlainScript(cwd, name)) ?? [];
}

const modified = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A warning for a server that has no build command and whose source is newer than what runs. */
export async function staleBuildNote(root: string, { launch, build }: Target): Promise<string | undefined> {
  if (build || launch.transport !== 'stdio') return undefined;
  const point = entryPointOf(await behindScript(launch), launch.cwd);
  if (point?.kind !== 'path' || !isOwnPath(root, point.path) || !existsSync(point.path)) return undefined;
  const built = statSync(point.path).isFile() ? builtFrom(root, point.path) : undefined;
  if (!built) return undefined;

  const { glob } = await import('tinyglobby');
  const options = { absolute: true, followSymbolicLinks: false };
  const [sources, outputs] = await Promise.all([
    glob(built.sources, { ...options, cwd: built.project, ignore: NOT_SOURCE }),
    built.output ? glob('**/*.{js,mjs,cjs}', { ...options, cwd: built.output }) : [],
  ]);
  const builtAt = outputs.reduce((latest, file) => Math.max(latest, modified(file)), modified(point.path));
  // A checkout or a copy writes both within moments, in any order.
  const newer = sources.find((file) => modified(file) > builtAt + 1000);
  if (!newer) return undefined;
  return (
    `${workspacePath(root, newer)} is newer than ${workspacePath(root, point.path)}, so the server may be ` +
    `out of date. Build it, or give it a "build" command in ${CONFIG_FILE}.`
  );
}
