import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { isObject, member, valueAt, type Json, type Path } from '../../formats/json.ts';
import { JsoncFile } from '../../locate/jsonc.ts';
import { readTextIfPresent } from '../files.ts';
import { likeliest, proposal, type Candidate } from './candidate.ts';

const FILE = 'package.json';
const SERVER_LIBRARY =
  /^(@modelcontextprotocol\/(sdk|server)|fastmcp|mcp-framework|mcp-lite|xmcp|tmcp|@rekog\/mcp-nest)$/;
const SERVER_SCRIPT = /^((start|serve):(mcp|stdio)|mcp(:(start|stdio))?|stdio)$/;
const USUAL_FILES = ['server.js', 'server.mjs', 'index.js', 'index.mjs', 'src/index.js', 'src/index.ts'];
const TYPESCRIPT = /\.[cm]?tsx?(\s|$)/;

interface Program {
  name: string;
  /** Where package.json names it. */
  path: Path;
  command: string[];
  /** What the command comes to, if it is a script. */
  line?: string;
}

function stringsAt(manifest: Json, key: string): [string, string][] {
  const value = member(manifest, key);
  const entries = Object.entries(isObject(value) ? value : {});
  return entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
}

function looksLikeServer(manifest: Json): boolean {
  // An editor extension's main file is no program.
  if (valueAt(manifest, ['engines', 'vscode'])) return false;
  const libraries = ['dependencies', 'devDependencies', 'peerDependencies'].flatMap((key) =>
    stringsAt(manifest, key),
  );
  const labels = [member(manifest, 'name'), member(manifest, 'keywords')].flat().join(' ');
  return (
    member(manifest, 'mcpName') !== undefined ||
    libraries.some(([name]) => SERVER_LIBRARY.test(name)) ||
    /\bmcp[- ]server\b|[-/]mcp(\s|$)/i.test(labels)
  );
}

function runFile(root: string, file: string): string[] {
  if (!TYPESCRIPT.test(file)) return ['node', file];
  if (['bun.lock', 'bun.lockb'].some((lock) => existsSync(join(root, lock)))) return ['bun', file];
  return existsSync(join(root, 'node_modules/tsx')) ? ['node', '--import', 'tsx', file] : ['node', file];
}

/** The words of a script that only runs Node, with no shell syntax and no hook before it. */
function plainScript(manifest: Json | undefined, name: string): string[] | undefined {
  const line = valueAt(manifest, ['scripts', name]);
  if (typeof line !== 'string' || valueAt(manifest, ['scripts', `pre${name}`])) return undefined;
  return /^node [\w ./=:-]+$/.test(line) ? parseArgsStringToArgv(line) : undefined;
}

export async function readPlainScript(folder: string, name: string): Promise<string[] | undefined> {
  const text = await readTextIfPresent(join(folder, FILE));
  return plainScript(new JsoncFile(FILE, text ?? '').value, name);
}

function scriptProgram(manifest: Json, name: string, line: string): Program {
  // Going round npm saves its start-up, which is longer than most servers'.
  const command = plainScript(manifest, name) ?? ['npm', 'run', '--silent', name];
  return { name, path: ['scripts', name], command, line };
}

/** The package's ways to be run, by how surely each is its server. */
function programTiers(root: string, manifest: Json, canBuild: boolean): Program[][] {
  const [name, bin, main] = ['name', 'bin', 'main'].map((key) => member(manifest, key));
  const packageName = typeof name === 'string' ? name.replace(/^@.*\//, '') : 'server';
  const fileProgram = (label: string, path: Path, file: string): Program[] =>
    canBuild || existsSync(join(root, file)) ? [{ name: label, path, command: runFile(root, file) }] : [];

  const binsByFile = new Map(
    stringsAt(manifest, 'bin').map(([label, file]) => [join(file), [label, file] as const]),
  );
  const bins =
    typeof bin === 'string'
      ? fileProgram(packageName, ['bin'], bin)
      : [...binsByFile.values()].flatMap(([label, file]) => fileProgram(label, ['bin', label], file));
  const scriptsLike = (pattern: RegExp): Program[] =>
    stringsAt(manifest, 'scripts')
      .filter(([label]) => pattern.test(label))
      .map(([label, line]) => scriptProgram(manifest, label, line));
  const usual = USUAL_FILES.find((file) => existsSync(join(root, file)));
  return [
    scriptsLike(SERVER_SCRIPT).slice(0, 1),
    likeliest(bins, (program) => program.name),
    scriptsLike(/^start$/).map((program) => ({ ...program, name: packageName })),
    // `npm init` writes this value whether or not there is such a file.
    typeof main === 'string' && (main !== 'index.js' || existsSync(join(root, main)))
      ? fileProgram(packageName, ['main'], main)
      : [],
    usual ? fileProgram(packageName, ['name'], usual) : [],
  ];
}

export async function proposeNode(root: string): Promise<Candidate[]> {
  const text = await readTextIfPresent(join(root, FILE), FILE);
  if (text === undefined) return [];
  const jsonc = new JsoncFile(FILE, text);
  const manifest = jsonc.strictValue();
  if (!looksLikeServer(manifest)) return [];
  const canBuild = typeof valueAt(manifest, ['scripts', 'build']) === 'string';
  const programs = programTiers(root, manifest, canBuild).find((tier) => tier.length > 0) ?? [];
  return programs.map(({ name, path, command, line = command.join(' ') }) => {
    const build = canBuild && !TYPESCRIPT.test(line) ? ['npm', 'run', '--silent', 'build'] : undefined;
    return proposal(name, jsonc.locate(path), { command, build });
  });
}
