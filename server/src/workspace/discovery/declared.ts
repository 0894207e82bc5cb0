import { dirname, join, resolve } from 'node:path';
import { isObject, member, type Json, type JsonObject } from '../../formats/json.ts';
import { CONFIG_FILE } from '../../formats/names.ts';
import { JsoncFile } from '../../locate/jsonc.ts';
import type { Entry } from '../entry.ts';
import { readText, readTextIfPresent, workspacePath } from '../files.ts';
import { environmentWith } from '../launch.ts';
import { summarize, type Candidate } from './candidate.ts';
import { HOST_FILES } from './listing.ts';
import { isOwn } from './ownership.ts';
import { EntryFault, readEntry, unsupportedPart } from './read-entry.ts';
import { expand, type Syntax } from './variables.ts';

export interface DeclaringFile {
  /** Relative to the workspace's root. */
  file: string;
  syntax: Syntax;
  isConfigured: boolean;
}

/** In order of preference, for a server that several of them declare. */
export function declaringFiles(root: string, configFile: string = CONFIG_FILE): DeclaringFile[] {
  return [
    { file: workspacePath(root, resolve(root, configFile)), syntax: 'braces', isConfigured: true },
    ...HOST_FILES.map((host) => ({ ...host, isConfigured: false })),
  ];
}

/** The entry with the variables resolved that need no question and no further file. */
export function plainEntry(entry: Entry, root: string, syntax: Syntax): Entry {
  return expand(entry, { root, syntax, env: environmentWith() }).entry;
}

/** Paths in a configuration start at its own folder, which need not be the root. */
function startingAt(folder: string, entry: Entry): Entry {
  const rebase = (path: string): string => (/^([$~\\/]|[a-z]:)/i.test(path) ? path : join(folder, path));
  return { ...entry, cwd: rebase(entry.cwd ?? '.'), envFile: entry.envFile && rebase(entry.envFile) };
}

function declaredServer(
  root: string,
  source: DeclaringFile,
  jsonc: JsoncFile,
  path: [string, string],
): Candidate {
  const { file, syntax, isConfigured } = source;
  const [key, name] = path;
  const declared = member(member(jsonc.value, key), name);
  let entry: Entry = {};
  let fault: EntryFault | undefined;
  try {
    entry = readEntry(declared);
    fault = unsupportedPart(declared as JsonObject, entry);
  } catch (error) {
    if (!(error instanceof EntryFault)) throw error;
    fault = error;
  }
  const isUnreadable = !entry.command && !entry.url;
  if (isConfigured) entry = startingAt(dirname(file), entry);
  const inputs = member(jsonc.value, 'inputs');
  const problem = fault && `"${name}" cannot be used. ${fault.message}`;
  return {
    id: `${file}#${name}`,
    name,
    location: jsonc.locate(path, 'key'),
    summary: summarize(entry),
    // Whoever declares a server in our own configuration means to test it.
    own: isConfigured || (!isUnreadable && isOwn(plainEntry(entry, root, syntax), root)),
    sandboxed: member(declared, 'sandboxEnabled') === true,
    problem: fault && jsonc.errorAt(jsonc.locate([...path, ...fault.path]), problem!).message,
    entry,
    declaration: { syntax, isConfigured, inputs: Array.isArray(inputs) ? (inputs as Json[]) : [] },
  };
}

/** The servers of one file. Throws an input error if the file as a whole cannot be read. */
export async function readDeclared(root: string, source: DeclaringFile): Promise<Candidate[]> {
  const { file, isConfigured } = source;
  const isNamedByUser = isConfigured && file !== CONFIG_FILE;
  const text = await (isNamedByUser ? readText : readTextIfPresent)(resolve(root, file), file);
  if (!text?.trim()) return [];
  const jsonc = new JsoncFile(file, text);
  const value = jsonc.strictValue();
  if (!isObject(value)) throw jsonc.errorAt(jsonc.locate([]), 'The file must hold an object.');
  // Hosts differ in this key, and people copy entries between their files.
  const key = member(value, 'servers') === undefined ? 'mcpServers' : 'servers';
  const servers = member(value, key) ?? {};
  if (!isObject(servers)) {
    throw jsonc.errorAt(jsonc.locate([key]), `"${key}" must be an object with a key for each server.`);
  }
  return Object.keys(servers).map((name) => declaredServer(root, source, jsonc, [key, name]));
}
