import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import type { Entry } from '../entry.ts';
import type { Variables } from '../launch.ts';

/**
 * How a file names the environment, beyond the editor's `${env:X}`: `braces` adds `${X}` and
 * `${X:-default}`, and `shell` also `$X` and, on Windows, `%X%`.
 */
export type Syntax = 'editor' | 'braces' | 'shell';

export interface Scope {
  root: string;
  syntax: Syntax;
  env: Variables;
  inputs?: Map<string, string>;
}

/** What an expansion met and could not resolve. */
export interface Gaps {
  inputs: Set<string>;
  unset: Set<string>;
  editorOnly: Set<string>;
}

const BRACED = /\$\{([^{}]+)\}/g;
const SHELL = process.platform === 'win32' ? /\$\{([^{}]+)\}|\$(\w+)|%(\w+)%/g : /\$\{([^{}]+)\}|\$(\w+)/g;
const EDITOR_STATE = /^((config|command):|(file|relativeFile)([A-Z]|$)|(selectedText|lineNumber|execPath)$)/;

function builtIn(name: string, root: string): string | undefined {
  if (/^(workspaceFolder(:.+)?|workspaceRoot|cwd|PWD|CLAUDE_(PROJECT_DIR|PLUGIN_ROOT))$/.test(name))
    return root;
  if (name === 'workspaceFolderBasename') return basename(root);
  if (name === 'userHome') return homedir();
  return name === 'pathSeparator' || name === '/' ? sep : undefined;
}

function lookUp(env: Variables, name: string): string | undefined {
  const fold = (key: string): string => (process.platform === 'win32' ? key.toLowerCase() : key);
  return Object.entries(env).find(([key]) => fold(key) === fold(name))?.[1];
}

/** Undefined leaves the reference as it is written. */
function valueOf(reference: string, { root, syntax, env, inputs }: Scope, gaps: Gaps): string | undefined {
  if (reference.startsWith('input:')) {
    const id = reference.slice('input:'.length);
    if (!inputs?.has(id)) gaps.inputs.add(id);
    return inputs?.get(id);
  }
  if (EDITOR_STATE.test(reference)) gaps.editorOnly.add(reference);
  const [, prefix, name, fallback] = /^(env:)?([A-Za-z_][\w.()]*)(?::-(.*))?$/s.exec(reference) ?? [];
  const known = builtIn(name ?? reference, root);
  if (known !== undefined || !name || (!prefix && syntax === 'editor')) return known;
  const value = fallback === undefined ? lookUp(env, name) : lookUp(env, name) || fallback;
  if (value !== undefined) return value;
  gaps.unset.add(name);
  return prefix ? '' : undefined;
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T;
}

/** Replaces variables in one pass, so that a value which looks like a variable stays as it is. */
export function expand(entry: Entry, scope: Scope): { entry: Entry; gaps: Gaps } {
  const gaps: Gaps = { inputs: new Set(), unset: new Set(), editorOnly: new Set() };
  const expanded = mapStrings(entry, (text) =>
    text.replace(/^~(?=[\\/])/, '${userHome}').replace(
      scope.syntax === 'shell' ? SHELL : BRACED,
      (written, ...groups: (string | undefined)[]) =>
        valueOf(
          groups.find((group) => group !== undefined)!,
          scope,
          gaps,
        ) ?? written,
    ),
  );
  return { entry: expanded, gaps };
}
