import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Case } from '../../server/src/formats/case.ts';
import { Config } from '../../server/src/formats/config.ts';
import { ProbeManifest } from '../../server/src/formats/probe-manifest.ts';
import { lintFiles } from '../../server/src/jobs/lint-files.ts';
import { checkRecord } from '../../server/src/lint/records/check.ts';
import { Routes } from '../../server/src/lint/records/routes.ts';
import { applyPatches } from '../../server/src/locate/apply-edits.ts';
import { Lines } from '../../server/src/locate/lines.ts';
import { loadCases } from '../../server/src/workspace/cases.ts';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { aCase, brief, calling, CONFIG, FILES, lintOne, TOOLS } from './support.ts';

const named = (case_id, value = aCase()) => ({ ...value, case_id });
const jsonl = (...cases) => cases.map((value) => JSON.stringify(value)).join('\n');
const lintIn = async (files, ...given) =>
  (await lintFiles({ root: workspace(files), files: given })).findings;
const patched = (name, text, { patches }) => applyPatches(new Lines(name, text), [patches[0]]).text;
const EVERYTHING = [
  '--',
  process.execPath,
  join(projectRoot, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
];

describe('loading cases', () => {
  test("reads every form, and the workspace's when none is named", async () => {
    const root = workspace({
      'a.case.json': `\uFEFF// one\r\n${JSON.stringify(named('a'))}\r\n`,
      'b [é]/b.cases.json': `{"cases": [${JSON.stringify(named('b'))},], /* c */ "suite": "s", "version": 2}`,
      'c.cases.json': [named('c')],
      'd.cases.jsonl': `${jsonl(named('d'))}\r\n\r\n// note\r\n${jsonl(named('e'))}\r\n`,
      'other.txt': jsonl(named('f'), named('g')),
    });
    const cases = await loadCases(root, []);
    expect(
      cases.map((one) => [one.case.case_id, one.suite, one.version, one.locate(['case_id']).line]),
    ).toEqual([
      ['a', undefined, undefined, 2],
      ['b', 's', 2, 1],
      ['c', undefined, undefined, 3],
      ['d', undefined, undefined, 1],
      ['e', undefined, undefined, 4],
    ]);
    expect(await loadCases(root, ['other.txt', 'b [é]', '*.case.json', 'a.case.json'])).toHaveLength(4);
  });

  test.each([
    [{ 'a.cases.jsonl': `${jsonl(aCase())}\n{"case_id": }` }, /^a.cases.jsonl:2:13: Not valid JSON/],
    [
      { 'a.case.json': aCase(), 'b.case.json': aCase() },
      /^b.case.json:2:14: The id "one" is already used at a.case.json:2/,
    ],
    [{ 'a.case.json': aCase({ forbiden_effects: [] }) }, /^a.case.json:5:5: .*"forbidden_effects"/],
    [{ 'a.cases.json': { suite: 's', case: [] } }, /Did you mean "cases"/],
    [{ 'a.cases.json': '' }, /is empty/],
    [{ 'a.cases.json': `[{"x":${'['.repeat(300)}${']'.repeat(300)}}]` }, /limit of 200/],
  ])('refuses %j', async (files, message) => {
    await expect(loadCases(workspace(files), [])).rejects.toThrow(message);
  });
});

describe('the catalog that is used', () => {
  const wanted = calling('zzz');
  const catalog = [TOOLS[2]];
  const messages = async (files, ...given) =>
    (await lintIn({ 'a/b/x.case.json': wanted, ...files }, 'a/b/x.case.json', ...given)).flatMap(
      ({ code, message }) => (code.startsWith('AX6') ? message : []),
    );
  const last = { '.mcp-assay/catalogs/s.tools.json': catalog };

  test('is a linted one, else the nearest, else the last checked', async () => {
    const all = { 'c/named.json': catalog, 'a/near.tools.json': catalog, 'tools.json': catalog, ...last };
    expect(await messages(all, 'c/named.json')).toEqual(['There is no tool "zzz" in c/named.json.']);
    expect(await messages(all)).toEqual(['There is no tool "zzz" in a/near.tools.json.']);
    expect(await messages(last)).toEqual([
      'There is no tool "zzz" in the last checked catalog (.mcp-assay/catalogs/s.tools.json).',
    ]);
  });

  test('is said once to be missing', async () => {
    expect(await messages({ 'y.case.json': named('y', wanted) }, 'y.case.json')).toEqual([
      'Tools and arguments were not checked: no catalog was found.',
    ]);
  });

  test('is that of a server which the command chooses', async () => {
    const cwd = workspace({ ...FILES, 'x.json': [calling('echo', { mesage: 'hi' })] });
    const run = await runCli(['lint', 'x.json', '--format', 'json', ...EVERYTHING], { cwd });
    expect(run.status).toBe(1);
    expect(brief(run.json().findings)).toEqual([
      expect.stringMatching(/"echo" in the server's catalog. Did you mean "message"/),
    ]);
  });

  test('and the configuration, of a file elsewhere, are those above it', async () => {
    const elsewhere = workspace({
      ...FILES,
      'cases/x.case.json': { ...calling('serch'), principal: 'editor_a' },
    });
    const findings = await lintIn({ 'mcp-assay.json': {} }, join(elsewhere, 'cases/x.case.json'));
    expect(brief(findings)).toEqual([expect.stringMatching(/Did you mean "search"/)]);
  });
});

test('an id is repeated within a file, or across the files of one command', async () => {
  const findings = await lintIn(
    { 'a.cases.jsonl': jsonl(aCase(), aCase()), 'b.cases.json': { cases: [aCase()] } },
    '.',
  );
  expect(brief(findings)).toEqual([
    'error duplicate-id /1/case_id: The id "one" is already used on line 1.',
    'error duplicate-id /cases/0/case_id: The id "one" is already used at a.cases.jsonl:1.',
  ]);
});

test('a faulty configuration that is linted gives findings, and still declares its names', async () => {
  const cwd = workspace({
    'mcp-assay.json': { fixtures: { small: { disposable: 'yes' } } },
    'a.case.json': aCase({}, { fixture: 'small' }),
  });
  const run = await runCli(['lint', '--format', 'json'], { cwd });
  expect([run.status, brief(run.json().findings)]).toEqual([
    1,
    [expect.stringMatching(/"disposable" must be a boolean/)],
  ]);
});

test.each([
  ['a.case.json', (value) => `// c\n${JSON.stringify(value, null, '\t')}`],
  [
    'a.cases.json',
    (value) => JSON.stringify({ cases: [named('z'), value], version: 1 }, null, 2).replaceAll('\n', '\r\n'),
  ],
  ['a.cases.json', (value) => JSON.stringify([named('z'), value])],
  ['a.cases.jsonl', (value) => jsonl(named('z'), value)],
])('patches mend %s, one after another', async (name, write) => {
  const expected = { calls: [{ tool: 'find_isues', arguments: { stat: 'opne' } }], answer_contains: 'A-7' };
  let text = write(
    aCase(expected, { fixture: 'smal', request: 'Find ${BUGG}', forbiden_effects: ['close'] }),
  );
  let rounds = 0;
  for (let found; (found = await lintOne(name, text)).length > 0 && rounds < 20; rounds++)
    text = patched(name, text, found[0]);
  const loaded = await loadCases(workspace({ [name]: text }), []);
  expect(loaded.at(-1).case).toEqual(
    aCase(
      {
        calls: [{ tool: 'find_issues', arguments: { state: 'open' } }],
        answer_contains: ['A-7'],
        forbidden_effects: ['closes'],
      },
      { fixture: 'small', request: 'Find ${BUG}' },
    ),
  );
});

describe('an unused suppression', () => {
  const bare = { name: 'ping', inputSchema: { type: 'object' } };
  const rule = 'missing-tool-description';
  const unused = async (suppression, files = {}, given = ['tools.json']) => {
    const all = {
      'tools.json': [TOOLS[1]],
      'mcp-assay.json': { suppressions: [{ ...suppression, reason: 'r' }] },
      ...files,
    };
    return (await lintIn(all, ...given)).filter((finding) => finding.rule === 'unused-suppression');
  };

  test('is reported on its line, with a patch that removes it', async () => {
    const text = `{\n  "suppressions": [\n    { "rule": "${rule}", "tool": "close_issue", "reason": "r" }\n  ]\n}`;
    const [finding] = await unused({}, { 'mcp-assay.json': text });
    expect(finding.location).toMatchObject({ file: 'mcp-assay.json', line: 3 });
    expect(JSON.parse(patched('mcp-assay.json', text, finding))).toEqual({ suppressions: [] });
    expect(await unused({ rule })).toHaveLength(1);
    expect(await unused({ rule, tool: 'removed' })).toHaveLength(1);
    expect(await unused({ rule: 'leaky-request' }, { 'a.case.json': aCase() }, ['.'])).toHaveLength(1);
  });

  test.each([
    ['it is used', { rule, tool: 'ping' }, { 'tools.json': [bare] }],
    ['another catalog uses it', { rule }, { 'b/tools.json': [bare] }],
    ['its tool was not linted', { rule, tool: 'search' }, { 'b/tools.json': [TOOLS[2]] }],
    [
      'a server was never checked',
      { rule, tool: 'other' },
      { '.mcp.json': { mcpServers: { s: { command: 'node' } } } },
    ],
    ['its rule is a probe', { rule: 'stdout-noise' }, {}],
    ['its rule is about cases', { rule: 'leaky-request' }, {}],
    [
      'its rule is off',
      {},
      { 'mcp-assay.json': { rules: { [rule]: 'off' }, suppressions: [{ rule, reason: 'r' }] } },
    ],
  ])('is not reported where %s', async (_, suppression, files) => {
    expect(await unused(suppression, files)).toEqual([]);
  });

  test.each(['lint', 'check'])('is reported by %s of a server', async (command) => {
    const suppressions = ['read_graph', 'of_another_server'].map((tool) => ({ rule, tool, reason: 'r' }));
    const cwd = workspace({ 'mcp-assay.json': { suppressions } });
    const server = [
      '--',
      process.execPath,
      join(projectRoot, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js'),
    ];
    const run = await runCli([command, '--format', 'json', ...server], {
      cwd,
      env: { MEMORY_FILE_PATH: join(cwd, 'memory.jsonl') },
    });
    const found = run.json().findings.filter((finding) => finding.rule === 'unused-suppression');
    expect(found.map(({ pointer }) => pointer)).toEqual(['/suppressions/0/rule']);
  });
});

test.each([
  [
    'case',
    Case,
    {
      ...calling('find_issues', { state: { any_of: ['open'] } }),
      faults: [{ kind: 'empty_result' }],
      needs: { tools: [] },
      fixed_calls: [{ tool: 'search' }],
      leak_waivers: { a: 'b' },
    },
  ],
  [
    'config',
    Config,
    {
      ...CONFIG,
      version: 1,
      hosts: ['openai'],
      confirmation: { argument: 'ok' },
      servers: { s: { env: { A: 1 }, build: ['make'] } },
      suppressions: [{ rule: 'x', reason: 'r' }],
    },
  ],
  [
    'manifest',
    ProbeManifest,
    {
      version: 1,
      sandboxes: { s: { description: 'd' } },
      probes: [
        {
          id: 'a',
          probe: 'instruction-fidelity',
          access: 'mutating',
          sandbox: 's',
          tool: 'search',
          arguments: {},
          expect: { outcome: 'ok', range_paths: { '/a': { min: 1 } } },
        },
      ],
    },
  ],
])('a damaged %s has an invalid field just when zod refuses it', (kind, shape, sound) => {
  const places = (value, path = []) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[...path, key], ...places(value[key], [...path, key])])
      : [];
  const known = { config: CONFIG, routes: new Routes([{ label: 'x', tools: TOOLS }]) };
  const damage = fc.tuple(
    fc.constantFrom(...places(sound)),
    fc.oneof(fc.constant(undefined), fc.jsonValue({ maxDepth: 2 })),
  );
  fc.assert(
    fc.property(damage, ([path, replacement]) => {
      const copy = structuredClone(sound);
      path.slice(0, -1).reduce((holder, key) => holder[key], copy)[path.at(-1)] = replacement;
      const value = JSON.parse(JSON.stringify(copy));
      const isInvalid = checkRecord(kind, value, known).some(({ rule }) => rule === 'invalid-field');
      expect(isInvalid).toBe(!shape.safeParse(value).success);
    }),
    { numRuns: 500 },
  );
});
