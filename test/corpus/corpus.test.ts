import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { compareCorpus } from '../../server/src/compare/corpus.ts';
import { checkEvidence } from '../../server/src/jobs/corpus/check.ts';
import { corpusTarget } from '../../server/src/jobs/corpus/launch.ts';
import { httpHandler } from '../probe/fixtures/orchard.mjs';
import { runCli, workspace } from '../support/cli.ts';
import { collect, ORCHARD, orchard, PATHS, replay, targetsOf } from './support.ts';

const SECRET = 'sk-orchard-4f9a17c2e8';
const check = (root) => checkEvidence({ root, ...PATHS });
const read = (root, file) => readFileSync(join(root, file), 'utf8');
const edit = (root, file, change) => writeFileSync(join(root, file), change(read(root, file)));
const filesIn = (root) => globSync('{corpus,evidence}/**', { cwd: root }).sort();

afterEach(() => vi.unstubAllEnvs());

describe('a corpus and its replay', () => {
  const kept = mkdtempSync(join(tmpdir(), 'mcp assay '));
  const copy = () => {
    const root = workspace();
    cpSync(kept, root, { recursive: true });
    return root;
  };
  let collected, replayed;

  beforeAll(async () => {
    writeFileSync(join(kept, 'modes'), '');
    writeFileSync(
      join(kept, 'server.mjs'),
      `import { readFileSync, writeFileSync } from 'node:fs';
      writeFileSync('seen.json', JSON.stringify(process.env));
      process.argv.splice(1, 1, ${JSON.stringify(ORCHARD)}, readFileSync('modes', 'utf8'));
      await import(${JSON.stringify(pathToFileURL(ORCHARD))});`,
    );
    const targets = targetsOf(
      {
        name: 'constructor',
        command: process.execPath,
        args: ['server.mjs'],
        env: { GIVEN: '${env:ORCHARD_KEY}', DATA: '${home}/data' },
      },
      { ...orchard('idle'), probes: { skip: ['list_trees', 'search_trees', 'get_tree'] } },
      { ...orchard('keyed'), env: { KEY: '${env:ORCHARD_UNSET}' } },
      {
        name: 'broken',
        command: process.execPath,
        args: ['-e', 'console.error(process.env.GIVEN)'],
        env: { GIVEN: '${env:ORCHARD_KEY}' },
      },
    );
    writeFileSync(join(kept, 'targets.json'), JSON.stringify(targets, null, 2));
    vi.stubEnv('ORCHARD_KEY', SECRET);
    collected = await collect(kept);
    replayed = await replay(kept);
  });
  afterAll(() => rmSync(kept, { recursive: true }));

  test('tell what was observed from what was not, and agree status by status', async () => {
    expect(collected.exitCode, collected.error).toBe(0);
    expect(collected.report.population).toMatchObject([
      { name: 'constructor', status: 'observed', tools: 4, called: 3 },
      { name: 'idle', status: 'untested', reason: 'no-tool-calls' },
      { name: 'keyed', status: 'untested', reason: 'missing-variable' },
      { name: 'broken', status: 'errored', reason: 'start-failed' },
    ]);
    expect(collected.notes.join()).toContain('Not set: ORCHARD_UNSET.');
    const counts = { population: 4, observed: 1, agreed: 4, differed: 0 };
    expect(replayed).toMatchObject({ exitCode: 0, report: { passed: true, counts } });
    expect(await check(kept)).toMatchObject({ exitCode: 0, report: { valid: true, passed: true, counts } });
  });

  test('give a server only its declared variables and a home that is removed', () => {
    const seen = JSON.parse(read(kept, 'seen.json'));
    expect(
      Object.keys(seen)
        .filter((name) => !/^(MCP_ASSAY|__CF)_/.test(name))
        .sort(),
    ).toEqual(['DATA', 'GIVEN', 'HOME', 'PATH', 'TMPDIR']);
    expect(seen).toMatchObject({ GIVEN: SECRET, DATA: `${seen.HOME}/data` });
    expect(seen.HOME).not.toBe(homedir());
    expect(existsSync(seen.HOME)).toBe(false);
    expect([...filesIn(kept).map((file) => read(kept, file)), ...collected.notes].join()).not.toContain(
      SECRET,
    );
  });

  test('differ check by check once a server changes, and that evidence is intact too', async () => {
    const root = copy();
    writeFileSync(join(root, 'modes'), 'no-ping');
    vi.stubEnv('ORCHARD_KEY', SECRET);
    const { status, stdout } = await runCli(['corpus', 'replay', 'targets.json'], { cwd: root });
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /constructor +differs\n {2}- protocol: was 100, is \d+\n {2}- newly lost: protocol\./,
    );
    expect(await runCli(['corpus', 'check', 'targets.json'], { cwd: root })).toMatchObject({
      status: 1,
      stdout:
        'The evidence is intact. The replay failed: 4 targets, 1 observed in the corpus; 3 agreed, 1 differed.\n',
      stderr: '',
    });
    edit(root, 'evidence/verification.json', (text) => text.replace('"passed": false', '"passed": true'));
    expect((await check(root)).report.fault).toBe('replay');
  });

  test('do not differ in latency', () => {
    const text = read(kept, 'corpus/reports/constructor.json');
    const slow = JSON.parse(text);
    const area = slow.readiness.areas.find(({ name }) => name === 'reliability');
    area.score -= 20;
    area.checks.push({
      id: 'reliability.latency',
      tool: 'get_tree',
      status: 'failed',
      reason: 'slow',
      hint: '',
    });
    const side = (report) => [{ name: 'a', text, report }];
    expect(compareCorpus(side(JSON.parse(text)), side(slow)).passed).toBe(true);
  });

  test('survive a checkout with CRLF and byte order marks', async () => {
    const root = copy();
    for (const file of ['targets.json', ...filesIn(root)])
      edit(root, file, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect((await check(root)).exitCode).toBe(0);
  });

  const report = 'evidence/reports/constructor.json';
  test.each([
    ['targets', (root) => edit(root, 'targets.json', (text) => text.replace('server.mjs', 'other.mjs'))],
    [
      'corpus',
      (root) => edit(root, 'corpus/corpus.json', (text) => text.replace('"tools": 4', '"tools": 5')),
    ],
    [
      'corpus',
      (root) => edit(root, 'corpus/corpus.json', (text) => text.replace('missing-variable', 'other')),
    ],
    ['origin', (root) => edit(root, 'corpus/corpus.json', (text) => text.replace('"platform": "', '$&x'))],
    ['replay', (root) => edit(root, report, (text) => text.replace('"orchard"', '"grove"'))],
    ['layout', (root) => rmSync(join(root, report))],
    ['layout', (root) => writeFileSync(join(root, 'evidence/reports/extra.json'), '{}')],
    ['layout', (root) => writeFileSync(join(root, 'corpus/notes.txt'), '')],
    [
      'layout',
      (root) => {
        renameSync(join(root, report), join(root, 'moved.json'));
        symlinkSync(join(root, 'moved.json'), join(root, report));
      },
    ],
    ['unreadable', (root) => edit(root, report, (text) => text.slice(0, 50))],
    ['unreadable', (root) => rmSync(join(root, 'evidence'), { recursive: true })],
  ])('are not valid after a change to their files (%s, %#)', async (fault, change) => {
    const root = copy();
    change(root);
    const { exitCode, report: said } = await check(root);
    expect([exitCode, said]).toEqual([
      2,
      { format: 'mcp-assay.corpus-check/1', valid: false, passed: false, fault },
    ]);
  });

  test('are not valid after a change to any one digit', async () => {
    const root = copy();
    const files = filesIn(root).filter((file) => !file.endsWith('verification.json'));
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...files), fc.nat(), async (file, pick) => {
        const text = read(root, file);
        const digits = [...text.matchAll(/\d/g)];
        const { index, 0: digit } = digits[pick % digits.length];
        edit(root, file, () => text.slice(0, index) + ((Number(digit) + 1) % 10) + text.slice(index + 1));
        const { exitCode } = await check(root);
        edit(root, file, () => text);
        expect(exitCode).toBe(2);
      }),
      { numRuns: 25 },
    );
  });

  test('name a newer format only when asked', async () => {
    const cwd = copy();
    edit(cwd, 'corpus/corpus.json', (text) => text.replace('corpus/1', 'corpus/2'));
    const quiet = await runCli(['corpus', 'check', 'targets.json'], { cwd });
    expect(quiet.status).toBe(2);
    expect(quiet.stdout + quiet.stderr).not.toMatch(/corpus\.json|corpus\/2/);
    expect((await check(cwd)).detail).toContain('has the format "mcp-assay.corpus/2"');
  });

  test("never replace the user's files, nor a corpus with a replay or with an outage", async () => {
    const root = copy();
    const before = filesIn(root).map((file) => read(root, file));
    expect((await collect(root, '.')).error).toContain('is left as it is');
    expect((await collect(root, 'evidence')).error).toContain('is left as it is');
    expect((await replay(root, 'corpus/again')).error).toContain('outside corpus');
    writeFileSync(
      join(root, 'targets.json'),
      JSON.stringify(targetsOf({ name: 'gone', command: 'no-such-program' })),
    );
    expect((await replay(root)).error).toContain('has changed since');
    expect((await collect(root)).exitCode).toBe(3);
    expect(filesIn(root).map((file) => read(root, file))).toEqual(before);
  });
});

test('a running server is probed at its URL, with the declared headers', async () => {
  const sent = new Set();
  const server = createServer(httpHandler([])).on('request', ({ headers }) => sent.add(headers['x-api-key']));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const root = workspace({
    'targets.json': targetsOf({ name: 'a', url, headers: { 'X-Api-Key': '${env:ORCHARD_KEY}' } }),
  });
  vi.stubEnv('ORCHARD_KEY', SECRET);
  expect((await collect(root)).report.population).toMatchObject([{ status: 'observed' }]);
  expect(sent).toContain(SECRET);
});

const pinned = (version, runtime = 'npm') => ({ name: 'a', package: { runtime, name: 'notes', version } });

test.each([
  [[orchard('a'), orchard('A')], 'an earlier target has this name'],
  [[orchard('../a')], 'use up to 64 letters'],
  [[{ name: 'a' }], 'give one of "command", "package" and "url"'],
  [[{ name: 'a', url: 'http://127.0.0.1/', env: {} }], 'does not go with "url"'],
  [[pinned('latest')], 'give an exact version'],
  [[pinned('1.2')], 'give an exact version'],
  [[pinned('1.2.x')], 'give an exact version'],
])('a faulty list is refused at its line (%#)', async (targets, message) => {
  const root = workspace({ 'targets.json': targetsOf(...targets) });
  const { exitCode, error } = await collect(root);
  expect([exitCode, readdirSync(root)]).toEqual([2, ['targets.json']]);
  expect(error).toMatch(/^targets\.json:\d+:\d+: /);
  expect(error).toContain(message);
});

test.each([
  [pinned('1.2.3'), 'npx --yes notes@1.2.3'],
  [
    { package: { ...pinned('1.2.3').package, bin: 'serve' }, args: ['--ro'] },
    'npx --yes --package=notes@1.2.3 -- serve --ro',
  ],
  [pinned('2026.8', 'uvx'), 'uvx --from notes==2026.8 notes'],
])('a package starts at its exact version, in its home (%#)', (target, line) => {
  const home = workspace();
  const { command, args, cwd } = corpusTarget(target, { home, targetsDir: tmpdir() }).launch;
  expect([[command, ...args].join(' '), cwd]).toEqual([line, home]);
});
