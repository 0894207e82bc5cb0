import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { discoverServers } from '../../server/src/workspace/discovery/index.ts';
import { staleBuildNote } from '../../server/src/workspace/stale-build.ts';
import { workspace } from '../support/cli.ts';
import { resolveIn } from './support.ts';

const node = (fields) => ({
  'package.json': { name: '@scope/weather', dependencies: { '@modelcontextprotocol/sdk': '1' }, ...fields },
});
const PYPROJECT = '[project]\nname = "weather"\ndependencies = ["mcp[cli]>=1"]\n';
const SCRIPTED = { 'pyproject.toml': `${PYPROJECT}[project.scripts]\nweather = "weather.app:main"\n` };
const PYTHON_SERVER = 'from mcp.server.fastmcp import FastMCP\nif __name__ == "__main__":\n    pass\n';
const GO_MOD = { 'go.mod': 'module example.com/weather/v2\n\nrequire github.com/mark3labs/mcp-go v0.40.0\n' };
const GO_MAIN = 'package main\n\nfunc main() {}\n';
const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

beforeEach(() => void vi.stubEnv('VIRTUAL_ENV', undefined));
afterEach(() => vi.unstubAllEnvs());

test.each([
  [node({ bin: 'dist/cli.js', main: 'dist/lib.js', scripts: { build: 'tsc' } }), ['node dist/cli.js']],
  [{ ...node({ bin: { tool: 'a.js', 'tool-mcp': 'b.js' } }), 'a.js': '', 'b.js': '' }, ['node b.js']],
  [node({ main: 'index.js', scripts: { start: 'node src/app.js --stdio' } }), ['node src/app.js --stdio']],
  [node({ scripts: { start: 'next start', mcp: 'tsx mcp.ts' } }), ['npm run --silent mcp']],
  [{ ...node({ main: 'index.js' }), 'server.js': '' }, ['node server.js']],
  [node({ name: 'shop', dependencies: { express: '5' }, scripts: { start: 'node app.js' } }), []],
  [{ ...SCRIPTED, '.venv/bin/weather': '' }, ['.venv/bin/weather']],
  [{ ...SCRIPTED, '.venv/Scripts/weather.exe': '' }, ['.venv/Scripts/weather.exe']],
  [{ ...SCRIPTED, 'venv/bin/python': '' }, ['venv/bin/python -c "from weather.app import main; main()"']],
  [{ 'pyproject.toml': PYPROJECT, 'main.py': PYTHON_SERVER, 'util.py': '' }, [`${PYTHON} main.py`]],
  [
    { 'pyproject.toml': PYPROJECT, 'src/w/__init__.py': '', 'src/w/app.py': PYTHON_SERVER },
    [`${PYTHON} -m w.app`],
  ],
  [{ 'pyproject.toml': '[project]\nname = "shop"\n[project.scripts]\nshop = "shop:main"\n' }, []],
  [{ ...GO_MOD, 'main.go': GO_MAIN, 'gen/gen.go': `//go:build ignore\n\n${GO_MAIN}` }, ['go run .']],
  [{ ...GO_MOD, 'cmd/migrate/main.go': GO_MAIN, 'cmd/server/main.go': GO_MAIN }, ['go run ./cmd/server']],
  [{ 'go.mod': 'module shop\n', 'main.go': GO_MAIN }, []],
])('proposal %#', async (files, summaries) => {
  const { proposals, problems } = await discoverServers(workspace(files));
  expect(problems).toEqual([]);
  expect(proposals.map(({ summary }) => summary)).toEqual(summaries);
});

test('uv runs a project that it has locked', async () => {
  const root = workspace({ ...SCRIPTED, 'uv.lock': '', 'tools/uv': '' });
  vi.stubEnv('PATH', join(root, 'tools'));
  expect((await resolveIn(root)).line).toBe('uv run weather');
});

test('a single proposal is used with its build, ahead of a server that is only used', async () => {
  const root = workspace({
    ...node({ main: 'dist/index.js', scripts: { build: 'tsc' } }),
    '.mcp.json': { mcpServers: { other: { url: 'https://example.com/mcp' } } },
  });
  const { line, build, notes, unconfirmed } = await resolveIn(root);
  expect([line, build.args.at(-1), unconfirmed]).toEqual(['node dist/index.js', 'build', false]);
  expect(notes).toEqual([expect.stringContaining('proposed from package.json: node dist/index.js')]);
  const [{ id }] = (await discoverServers(root)).proposals;
  expect((await resolveIn(root, { server: id })).line).toBe(line);
});

test('a broken project file is named with its place', async () => {
  const root = workspace({ 'pyproject.toml': `${PYPROJECT}token = "tok-12345678\n` });
  const [{ message }] = (await discoverServers(root)).problems;
  expect(message).toMatch(/^pyproject\.toml:4:\d+: Not valid TOML/);
  expect(message).not.toContain('tok-12345678');
});

test.each([
  ['node dist/index.js', 'src/tools.ts', 'src/tools.ts is newer than dist/index.js'],
  ['npm run -s start', 'src/tools.ts', 'src/tools.ts is newer than dist/index.js'],
  ['npm run fresh', 'src/tools.ts', undefined],
  ['./bin/server', 'main.go', 'main.go is newer than bin/server'],
  ['node dist/index.js', 'src/tools.test.ts', undefined],
  ['node dist/index.js', 'dist/tools.js', undefined],
  ['node src/plain.js', 'src/tools.ts', undefined],
  ['go run .', 'main.go', undefined],
  ['node node_modules/other/dist/index.js', 'node_modules/other/src/index.ts', undefined],
])('%s after a change to %s', async (line, changed, note) => {
  const files = ['dist/index.js', 'src/plain.js', 'node_modules/other/dist/index.js', 'go.mod', changed];
  const root = workspace({
    ...Object.fromEntries(files.map((file) => [file, ''])),
    ...node({ scripts: { start: 'node dist/index.js', fresh: 'tsc && node dist/index.js' } }),
    'bin/server': new Uint8Array(200_000),
  });
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(root, changed), later, later);
  const target = await resolveIn(root, { command: line.split(' ') });
  expect(await staleBuildNote(root, target)).toEqual(note && expect.stringContaining(note));
  expect(await staleBuildNote(root, { ...target, build: target.launch })).toBeUndefined();
});
