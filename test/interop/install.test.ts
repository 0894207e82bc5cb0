// Each way to install, tried outside the checkout. The git URL makes npm fetch what the build needs.
import { execFile } from 'node:child_process';
import { cpSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { remove, scratchFolder } from '../editor/support/vsix.ts';
import { TRACKER } from '../run/support.ts';
import { projectRoot, workspace } from '../support/cli.ts';

const MB = 1_000_000;
const TIMEOUT_MS = 600_000;
const scratch = scratchFolder();
// A copy, as packing rebuilds dist/, which other tests are running.
const source = join(scratch, 'source');

const run = (cwd, command, ...args) => promisify(execFile)(command, args, { cwd });
const sizeOf = (cwd) =>
  globSync('**', { cwd, dot: true, absolute: true, ignore: '.bin' }).reduce(
    (sum, file) => sum + statSync(file).size,
    0,
  );

beforeAll(async () => {
  const left = ['node_modules', 'dist', '.git', '.vscode-test', '.mcp-assay'];
  cpSync(projectRoot, source, { recursive: true, filter: (path) => !left.includes(basename(path)) });
  await run(source, 'git', 'init');
  await run(source, 'git', 'add', '.');
  await run(
    source,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-qm',
    'Copy',
  );
  symlinkSync(join(projectRoot, 'node_modules'), join(source, 'node_modules'), 'junction');
});
afterAll(() => remove(scratch));

/** The main job, and each command that reads a file of the package's own. */
async function expectToWork(cwd, ...command) {
  writeFileSync(join(cwd, 'server.mjs'), TRACKER);
  const cli = (...args) =>
    run(cwd, ...command, ...args).catch((failed) => (failed.code === 1 ? failed : Promise.reject(failed)));
  const { stdout } = await cli(
    'check',
    '--format',
    'json',
    '--out',
    'check.html',
    '--',
    'node',
    'server.mjs',
  );
  const { tools, findings } = JSON.parse(stdout);
  expect(tools).toBe(4);
  expect(statSync(join(cwd, 'check.html')).size).toBeGreaterThan(100_000);
  expect((await cli('explain', findings[0].rule)).stdout).toContain(findings[0].code);
}

async function tarball() {
  await run(source, 'npm', 'pack');
  return join(source, `${manifest.name}-${manifest.version}.tgz`);
}

test.each([
  ['the tarball', tarball],
  ['a git URL', async () => `git+${pathToFileURL(source)}`],
])('%s', { timeout: TIMEOUT_MS }, async (_, specOf) => {
  const cwd = workspace({ 'package.json': { private: true } });
  await run(cwd, 'npm', 'install', '--save-dev', '--no-audit', '--no-fund', await specOf());
  expect(sizeOf(join(cwd, 'node_modules'))).toBeLessThan(10 * MB);
  await expectToWork(cwd, join(cwd, 'node_modules/.bin/mcp-assay'));
});

test('the .vsix', { timeout: TIMEOUT_MS }, async () => {
  await run(source, 'npm', 'run', 'package');
  const vsix = join(source, `${manifest.name}-${manifest.version}.vsix`);
  expect(statSync(vsix).size).toBeLessThan(3 * MB);
  const installed = workspace();
  await run(installed, 'python3', '-m', 'zipfile', '-e', vsix, '.');
  expect(sizeOf(installed)).toBeLessThan(10 * MB);
  await expectToWork(workspace(), process.execPath, join(installed, 'extension/dist/cli.js'));
});
