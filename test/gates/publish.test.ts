import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { publish } from '../../server/src/jobs/publish.ts';
import { withBlock } from '../../server/src/report/managed-blocks.ts';
import { runCli, workspace } from '../support/cli.ts';
import { caseOf, CLOSE, READ, runOf } from './support.ts';

const begin = (name) => `<!-- mcp-assay:begin ${name} -->`;
const end = (name) => `<!-- mcp-assay:end ${name} -->`;
const block = (name) => `${begin(name)}\n${end(name)}\n`;
const ROWS = { a: [[READ]], b: [[CLOSE]] };
const RUN = runOf(ROWS);
const selecting = (selection, run = RUN) => ({ ...run, selection: { ...run.selection, ...selection } });

function project(reports, readme = block('default'), cases = [caseOf('a'), caseOf('b')]) {
  const root = workspace({ ...reports, 'README.md': readme, 'suite.cases.json': { cases } });
  return {
    root,
    publish: (request = {}) =>
      publish({ root, files: Object.keys(reports), to: 'README.md', label: 'v1, live', ...request }),
    readme: () => readFileSync(join(root, 'README.md'), 'utf8'),
  };
}

test('a bad result is published, with the mark, the line ends and all else kept; check mode only looks', async () => {
  const [head, tail] = [
    `\uFEFF${begin('default')}\r\n`,
    `${end('default')}\r\nCafé\n\`\`\`\r\n${block('default')}\`\`\``,
  ];
  const { root, readme, publish: run } = project({ 'r.json': RUN }, `${head}old\r\n${tail}`);
  const checked = await runCli(['publish', 'r.json', '--label', 'v1, live', '--check'], { cwd: root });
  expect(checked).toMatchObject({ status: 1, stdout: expect.stringContaining('"default" differs') });
  expect(readme()).toBe(`${head}old\r\n${tail}`);

  expect((await run()).report.written).toBe(true);
  const content = readme().slice(head.length, -tail.length);
  expect(readme()).toBe(head + content + tail);
  expect(content).not.toMatch(/old|[^\r]\n/);
  expect(content).toMatch(
    /\| m:one \| – \| 2 \| 1 of 2 \| \d+–\d+% \| – \| 1 \| 1 of 2 \| 1 \| 2027-01-01 \|/,
  );
  expect(await run({ check: true })).toMatchObject({ exitCode: 0, report: { written: false } });
});

test('a formatter causes no drift', async () => {
  const first = project({ 'r.json': RUN });
  await first.publish();
  const formatted = await format(first.readme(), { parser: 'markdown' });
  expect(formatted).not.toBe(first.readme());
  expect((await project({ 'r.json': RUN }, formatted).publish({ check: true })).exitCode).toBe(0);
});

test('append keeps other labels and adds none twice; a label stays text', async () => {
  const { readme, publish: run } = project({ 'r.json': RUN });
  for (const label of ['one', `two\n${end('default')}`, 'one']) await run({ label, append: true });
  expect(readme().match(/^### \w+/gm)).toEqual(['### one', '### two']);
  await run({ label: 'three' });
  expect(readme().match(/^### \w+/gm)).toEqual(['### three']);
});

test('only rows that were measured alike share a table', async () => {
  const by = (model, parts = {}) => runOf({ [`a ${model}`]: [[READ]], [`b ${model}`]: [[READ]] }, parts);
  const otherCatalog = { start: { digests: { catalog: 'other', prompt: 'p' } } };
  const tables = (text) => text.match(/^\| --- /gm).length;
  const models = project({ 1: by('m:1'), 2: by('m:2'), 3: by('m:3', otherCatalog) });
  await models.publish();
  expect(tables(models.readme())).toBe(2);

  const reports = {
    1: selecting({ surface: 'flat' }, by('m:1')),
    2: selecting({ surface: 'meta' }, by('m:1', otherCatalog)),
  };
  const surfaces = project(reports, block('flat') + block('meta') + block('both'));
  expect((await surfaces.publish()).report.blocks.map(({ name }) => name)).toEqual(['flat', 'meta']);
  await surfaces.publish({ block: 'both' });
  expect(tables(surfaces.readme())).toBe(3);
  expect(surfaces.readme()).toMatch(/\| flat \| m:1 .*\n\| meta \| m:1 /);
});

test.each([
  ['no call of this replay run reached a server', runOf(ROWS, { mode: 'replay' })],
  ['put "targeted" in the label', selecting({ left_out: 1 })],
  ['put "targeted" in the label', runOf({ a: [[READ]] })],
  ['noise of the harness: 1 trial ended in provider-outage', runOf({ ...ROWS, b: ['provider-outage'] })],
  [
    'It is coached',
    runOf(ROWS, {
      findings: [{ rule: 'leaky-request', code: 'AX1', remedy: 'x', severity: 'warning', message: 'x' }],
    }),
  ],
  ['is scripted', runOf(ROWS, { start: { scripted: true } })],
  ["does not give the server's version", runOf(ROWS, { server: { name: 'tracker' } })],
  ["not held against today's catalog", { ...RUN, freshness: { catalog_checked: false, expired: [] } }],
  ['The suite has changed since the run: b', runOf(ROWS, { cases: { b: { request: 'Other' } } })],
  ['The run is incomplete', { ...RUN, status: 'incomplete' }],
  ['Merge the shards', { ...RUN, shard: { index: 1, count: 2, alike: {}, case_findings: 0, outlines: [] } }],
  ['It measured no model', runOf({})],
  [
    'good.json and r.json both give the row for m:good',
    runOf({ 'a m:good': [[READ]], 'b m:good': [[READ]] }),
  ],
])('refuses: %s', async (why, report) => {
  const good = runOf({ 'a m:good': [[READ]], 'b m:good': [[READ]] });
  const { readme, publish: run } = project({ 'good.json': good, 'r.json': report });
  await expect(run()).rejects.toThrow(why);
  expect(readme()).toBe(block('default'));
});

test('an honest label lets a partial replay through', async () => {
  const { publish: run } = project({ 'r.json': runOf({ a: [[READ]] }, { mode: 'replay' }) });
  expect((await run({ label: 'Targeted: delivery' })).report.written).toBe(true);
});

test.each([
  ['# Title\n', 'R.md has no block called "x"'],
  [`\n${begin('x')}\n`, 'R.md:2: The block "x" never ends'],
  [`${end('x')}\n`, 'R.md:1: The block "x" ends here'],
  [block('x') + block('x'), 'R.md:3: There is a second block'],
  [`${begin('x')}\n${block('y')}${end('x')}`, 'R.md:2: The block "y" begins inside'],
])('faulty markers are named (%#)', (text, message) => {
  expect(() => withBlock('R.md', text, 'x', () => 'new')).toThrow(message);
});

test('nothing outside the block changes, and a second pass changes nothing', () => {
  const piece = fc.constantFrom(
    '\n',
    '\r\n',
    'é $& $1\n',
    '| a  | b |\r\n',
    block('y').replaceAll('-->', '--> z'),
    `~~~~\n~~~\n${block('x')}~~~~\n`,
  );
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, text, text, fc.constantFrom('\n', '\r\n'), (before, inside, after, lineEnd) => {
      const around = (content) => before + begin('x') + lineEnd + content + end('x') + lineEnd + after;
      const once = withBlock('R.md', around(inside), 'x', () => '$&\nnew');
      expect(once).toBe(around('\n$&\nnew\n\n'.replaceAll('\n', lineEnd)));
      expect(withBlock('R.md', once, 'x', () => '$&\nnew')).toBe(once);
    }),
  );
});
