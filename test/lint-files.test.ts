import { readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../server/src/formats/errors.ts';
import { findLintableFiles, lintFiles } from '../server/src/jobs/lint-files.ts';
import { runCli, workspace } from './support/cli.ts';

const RULE = 'root-not-object';
const tool = { name: 'list_labels', description: 'Lists the labels, é.', inputSchema: { properties: {} } };
const manifest = { manifest_version: '0.3', name: 'labels', server: {}, tools: [{ name: 'list_labels' }] };
const own = ({ findings }) => findings.filter(({ rule }) => rule === RULE);
const lintOne = (content, name = 'tools.json') =>
  lintFiles({ root: workspace({ [name]: content }), files: [name] });

test.each([
  ['an object', { tools: [tool] }, 6],
  ['an array', [tool], 5],
  ['a response', { jsonrpc: '2.0', id: 1, result: { tools: [tool] } }, 9],
  ['a snapshot', { format: 'mcp-assay.catalog/1', tools: [tool], prompts: [] }, 7],
])('%s of any name is linted, with pointers from /tools', async (_, content, line) => {
  const report = await lintOne(content, 'what [we] list.txt');
  expect(report).toMatchObject({ tools: 1, files: ['what [we] list.txt'] });
  expect(own(report)).toMatchObject([
    { pointer: '/tools/0/inputSchema', location: { line }, patches: [{ edits: [{ old_text: '' }] }] },
  ]);
});

test("a bundle's manifest is asked for descriptions but not for schemas", async () => {
  const { findings } = await lintOne(manifest, 'manifest.json');
  expect(findings.map(({ rule }) => rule)).toEqual(['missing-tool-description']);
  expect(await lintOne({ ...manifest, tools: undefined }, 'manifest.json')).toMatchObject({ tools: 0 });
});

test.each([
  [' \n', 'tools.json:1:1: The file is empty.'],
  ['{"tools": [\n  {"name": "a', /^tools.json:2:12: Not valid JSON: .* cut off/],
  ['{"tools": [{"name": "a"},', /^tools.json:1:25: .* cut off/],
  ['{"tools": [{"name": "a"}]', /^tools.json:1:26: .* cut off/],
  ['{"tools": [\n{"name": "a"}\n{"name": "b"}]}', 'tools.json:3:1: Not valid JSON: comma expected.'],
  ['{"tools": []} []', 'tools.json:1:15: Not valid JSON'],
  ['<html>', 'tools.json:1:1: Not valid JSON'],
  ['{"name": "a-package"}', 'tools.json:1:1: Not a catalog: there is no "tools" array.'],
  ['[1, 2]', 'Not a catalog: the array holds no tools.'],
  ['{"tools": {}}', 'tools.json:1:2: "tools" must be an array.'],
  ['{"jsonrpc": "2.0", "error": {}}', 'the response holds an error'],
  [
    '{"format": "mcp-assay.catalog/2", "tools": []}',
    'tools.json:1:12: The file has the format "mcp-assay.catalog/2"',
  ],
  [`[${'{},'.repeat(20_001)}]`, 'tools.json lists more tools than the limit of 20,000.'],
  [`[${'['.repeat(300)}${']'.repeat(300)}]`, 'tools.json is nested deeper than the limit'],
  [`{"a": ${'['.repeat(100_000)}`, 'tools.json is nested deeper than the limit'],
  [`[{"a" 1, "b": ${'['.repeat(100_000)}`, 'tools.json is nested deeper than the limit'],
  [new Uint8Array([0x7b, 0xe9, 0x7d]), 'it is not UTF-8 text'],
])('bad input %# is refused with its place and cause', async (content, message) => {
  const refusal = lintOne(content);
  await expect(refusal).rejects.toThrow(InputError);
  await expect(refusal).rejects.toThrow(message);
});

test('folders and patterns are expanded, and each file is linted once', async () => {
  const root = workspace({
    'a (1)/tools.json': [tool],
    'a (1)/manifest.json': manifest,
    'b/x.tools.json': [tool],
    'b/manifest.json': { manifest_version: 3 },
    'node_modules/c/tools.json': [tool],
    '.mcp-assay/catalogs/d.tools.json': [tool],
    'empty/readme.md': '',
  });
  const all = ['a (1)/manifest.json', 'a (1)/tools.json', 'b/x.tools.json'];
  expect((await findLintableFiles(root)).map((path) => relative(root, path).replaceAll('\\', '/'))).toEqual(
    all,
  );
  expect((await lintFiles({ root, files: ['a (1)', '**/*.tools.json', 'b/x.tools.json'] })).files).toEqual(
    all,
  );
  await expect(lintFiles({ root, files: ['*.yaml'] })).rejects.toThrow('No file matches *.yaml.');
  await expect(lintFiles({ root, files: ['empty'] })).rejects.toThrow('empty holds no file to lint');
  await expect(lintFiles({ root, files: ['gone.json'] })).rejects.toThrow('there is no such file');
});

test('--fix changes only what it mends, and writes nothing when there is nothing to mend', async () => {
  const text = `\uFEFF[\r\n\t// é\r\n\t{"name": "a", "inputSchema": {\r\n\t\t"properties": {},\r\n\t}},\r\n]`;
  const root = workspace({ 'tools.json': text });
  const path = join(root, 'tools.json');
  const report = await lintFiles({ root, files: [path], fix: true });
  expect(readFileSync(path, 'utf8')).toBe(text.replace('{},', '{},\r\n\t\t"type": "object",'));
  expect([report.fixed, own(report)]).toEqual([1, []]);
  expect(report.findings.map(({ rule }) => rule)).toContain('missing-tool-description');

  const { ino, mtimeMs } = statSync(path);
  expect(await lintFiles({ root, files: [path], fix: true })).toMatchObject({ fixed: 0 });
  expect(statSync(path)).toMatchObject({ ino, mtimeMs });
});

test('--fix leaves alone what is suppressed, a view, and everything if one file is bad', async () => {
  const view = '.mcp-assay/catalogs/a.tools.json';
  const suppressions = [{ rule: RULE, tool: tool.name, reason: 'A gateway adds it.' }];
  const root = workspace({
    'tools.json': [tool],
    [view]: [tool],
    'bad.json': '[',
    'ci.json': { suppressions },
  });
  const fix = (files, configFile?) => lintFiles({ root, files, fix: true, configFile });
  await expect(fix(['tools.json', 'bad.json'])).rejects.toThrow('bad.json:1:1');
  expect(await fix(['tools.json'], 'ci.json')).toMatchObject({ fixed: 0, suppressed: 1 });
  expect(await fix([view])).toMatchObject({ fixed: 0 });
});

test('the command exits 1 for an error finding and 2 for bad input', async () => {
  const cwd = workspace({ 'tools.json': [tool], 'cut.json': '[{' });
  const [found, refused] = await Promise.all([
    runCli(['lint', 'tools.json', '--format', 'json'], { cwd }),
    runCli(['lint', 'cut.json'], { cwd }),
  ]);
  expect([found.status, own(found.json()).length]).toEqual([1, 1]);
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('cut.json:1:')]);
});
