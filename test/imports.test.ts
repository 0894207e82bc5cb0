import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { projectRoot } from './support/cli.ts';

// A folder imports from its own layer or a later one.
const LAYERS = [
  ['client', 'cli', 'lsp', 'worker', 'action'],
  ['jobs'],
  ['transcripts'],
  ['workspace', 'mcp', 'probe', 'agent'],
  ['lint', 'locate', 'judge', 'compare', 'report'],
  ['formats'],
];
const FIRST_PURE_LAYER = 4;
const PURE_BUILTINS = ['node:path', 'node:util', 'node:crypto', 'node:vm'];

const folderOf = (file) => /^(?:server\/src\/)?([^/]+)/.exec(file)[1];
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function violation(file, specifier) {
  const folder = folderOf(file);
  if (specifier === 'vscode') return folder === 'client' ? undefined : 'only the client imports vscode';
  const isPure = folder === 'webview' || layerOf(folder) >= FIRST_PURE_LAYER;
  if (specifier.startsWith('node:') && isPure && !PURE_BUILTINS.includes(specifier)) {
    return 'a pure folder does no I/O';
  }
  if (!specifier.startsWith('.') || specifier.endsWith('/package.json')) return undefined;
  const target = folderOf(posix.join(posix.dirname(file), specifier));
  if (target === folder) return undefined;
  if (folder === 'webview') return target === 'formats' ? undefined : 'the webview imports only formats';
  if (layerOf(folder) < 0 || layerOf(target) < 0) return 'the folder is in no layer';
  return layerOf(target) < layerOf(folder) ? 'imports run one way' : undefined;
}

test('imports run from the entry points towards the formats', () => {
  const files = globSync('{client,server,webview}/src/**/*.{ts,tsx}', { cwd: projectRoot });
  const imports = files.flatMap((file) =>
    [...readFileSync(join(projectRoot, file), 'utf8').matchAll(/(?:\bfrom |\bimport[ (])'([^']+)'/g)].map(
      ([, specifier]) => ({ file, specifier, fault: violation(file, specifier) }),
    ),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ fault }) => fault)).toEqual([]);
});

test.each([
  ['server/src/lint/engine.ts', '../workspace/files.ts'],
  ['server/src/lint/engine.ts', 'node:fs'],
  ['server/src/jobs/check.ts', '../cli/main.ts'],
  ['server/src/lsp/server.ts', 'vscode'],
  ['webview/src/main.tsx', '../../server/src/lint/engine.ts'],
])('%s may not import %s', (file, specifier) => {
  expect(violation(file, specifier)).toBeDefined();
});
