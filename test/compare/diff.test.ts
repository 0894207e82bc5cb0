import { expect, test } from 'vitest';
import { digestOf } from '../../server/src/compare/digests.ts';
import { diff } from '../../server/src/jobs/diff.ts';
import { runCli, workspace } from '../support/cli.ts';

const tool = (name, properties = {}, rest = {}) => ({
  name,
  description: 'Does it.',
  inputSchema: { type: 'object', properties },
  ...rest,
});
const compare = (before, after, gates = {}) =>
  diff({ root: workspace({ before, after }), before: 'before', after: 'after', ...gates });
const labels = ({ report }) => report.catalog.changes.map(({ severity, change }) => `${severity} ${change}`);

const result = (id, reason?, rest = {}) => ({
  id,
  probe: 'pagination',
  passed: !reason,
  reason,
  attempts: 1,
  ...rest,
});
const probe = (cases, rest = {}) => ({
  format: 'mcp-assay.probe/1',
  server: { name: 'notes' },
  passed: true,
  cases,
  findings: [],
  suppressed: 0,
  ...rest,
});
const readiness = (score, standard = 'mcp-assay.readiness/1') => ({
  readiness: { standard, score, score_without_latency: 95, areas: [] },
});

test('the command fails on a breaking change only when asked to, and prose is none', async () => {
  const cwd = workspace({
    'old.json': { tools: [tool('find', { limit: { type: 'integer' } }), tool('drop')] },
    'new.json': `\uFEFF// saved by hand\r\n${JSON.stringify([tool('find', { limit: { type: 'integer', maximum: 50 } })])}`,
    'prose.json': {
      tools: [tool('drop', {}, { description: 'Drops.' }), tool('find', { limit: { type: 'integer' } })],
    },
  });
  const [plain, gated, prose] = await Promise.all([
    runCli(['diff', 'old.json', 'new.json', '--format', 'json'], { cwd }),
    runCli(['diff', 'old.json', 'new.json', '--fail-on-breaking'], { cwd }),
    runCli(['diff', 'old.json', 'prose.json', '--fail-on-breaking'], { cwd }),
  ]);
  expect([plain.status, gated.status, prose.status]).toEqual([0, 1, 0]);
  expect(plain.json().catalog.changes[1]).toMatchObject({
    tool: 'find',
    path: 'limit',
    change: 'input-narrowed',
  });
  expect(gated.stdout).toMatchInlineSnapshot(`
    "Breaks a caller
      drop  The tool is removed.
      find › limit  maximum: none → 50.

    Contract: 2 breaking.
    Failed --fail-on-breaking: 2 breaking changes.
    "
  `);
  expect(prose.stdout).toContain('Contract: no change.\nReworded, which is no change of contract: drop.');
});

test('tools, annotations, output schemas, prompts and resources', async () => {
  const reads = { annotations: { readOnlyHint: true } };
  const writes = { annotations: { readOnlyHint: false } };
  const before = {
    tools: [tool('a', {}, reads), tool('b'), tool('c', {}, { outputSchema: { type: 'object' } })],
    prompts: [{ name: 'p', arguments: [{ name: 'x' }] }],
    resources: [{ uri: 'note://1' }],
    resourceTemplates: [{ uriTemplate: 'note://{id}' }],
  };
  const after = {
    tools: [tool('a', {}, writes), tool('b', {}, writes), tool('c'), tool('d')],
    prompts: [{ name: 'p', arguments: [{ name: 'x', required: true }] }],
    resources: [],
    resourceTemplates: [],
  };
  expect(labels(await compare(before, after))).toEqual([
    'breaking class-changed',
    'breaking output-schema-removed',
    'breaking parameter-required',
    'breaking template-removed',
    'review class-changed',
    'review resource-removed',
    'compatible tool-added',
  ]);
});

test('each case of two probe reports gets a verdict, and each gate counts its own', async () => {
  const before = probe([
    result('same'),
    result('worse'),
    result('better', 'x'),
    result('other', 'x'),
    result('gone'),
  ]);
  const after = probe([
    result('same'),
    result('worse', 'x'),
    result('better'),
    result('other', 'y'),
    result('new'),
  ]);
  const { exitCode, report } = await compare(before, after, {
    failOnRegression: true,
    failOnChange: true,
    failOnRemoval: true,
  });
  expect(report.cases.map(({ verdict }) => verdict)).toEqual([
    'unchanged',
    'regressed',
    'fixed',
    'changed',
    'removed',
    'added',
  ]);
  expect(report.gates.map(({ message }) => message)).toEqual([
    '1 regression',
    '1 changed failure',
    '1 removed case',
  ]);
  expect(exitCode).toBe(1);
  expect((await compare(after, after, { failOnRegression: true, failOnChange: true })).exitCode).toBe(0);
});

test('a new error finding is a regression, and one whose tool only moved is not', async () => {
  const finding = (index) => ({
    rule: 'r',
    code: 'AX1',
    severity: 'error',
    message: 'Bad.',
    tool: 't',
    pointer: `/tools/${index}/name`,
  });
  const [clean, first, moved] = [[], [finding(0)], [finding(4)]].map((findings) => probe([], { findings }));
  expect((await compare(clean, first, { failOnRegression: true })).exitCode).toBe(1);
  expect((await compare(first, moved, { failOnRegression: true })).report.findings).toEqual([]);
});

test('a case that could not be judged is no regression, and no pass', async () => {
  const errored = probe([result('a', 'transport-closed', { errored: true })]);
  const { exitCode, report } = await compare(probe([result('a')]), errored, { failOnRegression: true });
  expect([exitCode, report.passed, report.summary.errored, report.summary.regressed]).toEqual([
    3,
    false,
    1,
    0,
  ]);
});

test('readiness may drop by the given points, within one standard', async () => {
  const [high, low] = [90, 85].map((score) => probe([], readiness(score)));
  const status = async (gates) => (await compare(high, low, gates)).exitCode;
  expect(await status({ maxReadinessDrop: 5 })).toBe(0);
  expect(await status({ maxReadinessDrop: 4 })).toBe(1);
  expect(await status({ maxReadinessDrop: 0, excludeLatency: true })).toBe(0);
  const foreign = probe([], readiness(90, 'other/2'));
  expect((await compare(foreign, low)).report.readiness.comparable).toBe(false);
  await expect(compare(foreign, low, { maxReadinessDrop: 5 })).rejects.toThrow(
    /not comparable: the standards differ: other\/2 and/,
  );
});

test("a report of mcpeval's is compared with a catalog by its digests", async () => {
  const parameters = { [digestOf('query')]: 'c1', [digestOf('page')]: 'c2' };
  const theirs = {
    schema: 'mcpeval.probe-report/v2',
    server: 'label',
    cases: [],
    catalog: { tools: [{ name: 'find', class: 'unannotated', required: [], parameters }] },
  };
  const ours = [
    { name: 'find', inputSchema: { type: 'object', properties: { query: {} }, required: ['query'] } },
  ];
  const compared = await compare(theirs, ours);
  expect(labels(compared)).toEqual(['breaking parameter-required', 'breaking parameter-removed']);
  expect(compared.report.catalog.notes).toHaveLength(1);
});

test.each([
  ['', [], {}, /before:1:1: The file is empty/],
  [{ format: 'mcp-assay.probe/2' }, [], {}, /before has the format "mcp-assay.probe\/2"/],
  [probe([]), [], {}, /before holds no catalog/],
  [probe([]), probe([]), { failOnBreaking: true }, /needs a catalog on both sides/],
  [[], [], { failOnRegression: true }, /For catalogs, use --fail-on-breaking/],
  [probe([]), probe([], { server: { name: 'mail' } }), {}, /servers "notes" and "mail"/],
])('bad input is named: %#', async (before, after, gates, message) => {
  await expect(compare(before, after, gates)).rejects.toThrow(message);
});
