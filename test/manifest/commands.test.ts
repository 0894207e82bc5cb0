import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ProbeReport } from '../../server/src/formats/probe-report.ts';
import { runCli, workspace } from '../support/cli.ts';
import { isError, MANIFEST, manifestOf, play, reference, rpcError, scripted } from './support.ts';

const expectOk = (act, more = {}) => ({
  probe: 'instruction-fidelity',
  ...play(act),
  expect: { outcome: 'ok', ...more },
});
const calledTools = (cwd) => new Set(readFileSync(join(cwd, 'calls'), 'utf8').split('\n'));
const mixed = {
  log: 'calls',
  tools: {
    save: { annotations: { readOnlyHint: false } },
    lookup: { annotations: {} },
    delete_all: { annotations: {} },
    count: {},
  },
};

describe('probe', () => {
  test('the report holds nothing that the server said, and is the same on every run', async () => {
    const leaks = { stderr: 'CANARY stderr', stdout: 'CANARY stdout' };
    const cases = [
      expectOk(
        { result: { content: [], structuredContent: { a: 'CANARY result' } } },
        { equals_paths: { '/structuredContent/a': 'CANARY wanted' } },
      ),
      expectOk({ ...leaks, ...rpcError(1, { message: 'CANARY error' }) }),
      expectOk({ ...leaks, exit: 1 }),
    ];
    const server = scripted({
      capabilities: { prompts: {} },
      tools: {
        fails: { description: 'Get an error, and CANARY is in this text of forty letters.' },
        crashes: {},
        typed: { outputSchema: { type: 'object', additionalProperties: false } },
      },
      acts: {
        fails: [
          { ...leaks, ...isError('CANARY at /home/canary/app.js:1:1\n    at run (/home/canary/app.js:2:2)') },
        ],
        crashes: [{ stderr: 'Error: CANARY', exit: 1 }],
        typed: [{ result: { content: [], structuredContent: { CANARY: 1 } } }],
        'prompts/list': [rpcError(1, { message: 'CANARY listing' })],
      },
    });
    const [cwd, elsewhere] = [0, 1].map(() => workspace({ [MANIFEST]: manifestOf(cases) }));
    const json = await runCli(['probe', '--format', 'json', '--out', 'report.md', '--', ...server], { cwd });
    const text = await runCli(['probe', '--out', 'report.json', '--', ...server], { cwd: elsewhere });

    expect([json.status, text.status]).toEqual([3, 3]);
    // A busy machine may move a tool into another latency band.
    const steady = (saved) => saved.replace(/^ {2}"readiness": \{$[^]*?^ {2}\}/m, '');
    expect(steady(readFileSync(join(elsewhere, 'report.json'), 'utf8'))).toBe(steady(json.stdout));
    const markdown = readFileSync(join(cwd, 'report.md'), 'utf8');
    for (const shared of [json.stdout, markdown]) expect(shared).not.toMatch(/canary|mcp assay |\d ms/i);
    expect(text.stdout).toContain('/structuredContent/a is "CANARY result"; expected "CANARY wanted"');

    const report = ProbeReport.parse(json.json());
    expect(report.cases.map(({ reason }) => reason)).toEqual([
      'value-mismatch',
      'unexpected-outcome',
      'transport-closed',
    ]);
    expect(report.findings.find(({ rule }) => rule === 'probe-case-failed')).toMatchObject({
      location: { file: MANIFEST, line: 5 },
    });
    expect(report.catalog.tools[0]).toMatchObject({
      name: 'crashes',
      class: 'read-only',
      input_schema: { properties: { text: { type: 'string' } } },
    });
    const again = await runCli(['report', 'saved.json', '--format', 'markdown'], {
      cwd: workspace({ 'saved.json': json.stdout }),
    });
    expect([again.status, again.stdout]).toEqual([3, markdown]);
  });

  test('a server that does not start still gets a report', async () => {
    const cwd = workspace({ [MANIFEST]: manifestOf([expectOk({})]) });
    const dies = [process.execPath, '-e', 'throw new Error("CANARY")'];
    const { status, stdout, stderr, json } = await runCli(['probe', '--format', 'json', '--', ...dies], {
      cwd,
    });
    expect(status).toBe(3);
    expect(json()).toMatchObject({
      passed: false,
      cases: [{ passed: false, reason: 'transport-closed' }],
      findings: [{ rule: 'start-failed' }],
    });
    expect(stdout).not.toContain('CANARY');
    expect(stderr).toContain('CANARY');
  });

  test.each([
    [['--gate-only'], 'There is no mcp-eval.manifest.json'],
    [['--manifest', 'absent.json'], 'Cannot read absent.json'],
    [['--probe', 'sampling', '--manifest', 'm.json'], 'm.json has no case of the kind "sampling"'],
    [['--gate-only', '--min-readiness', '0', '--manifest', 'm.json'], 'need the battery'],
    [['--min-area', 'speed=1'], 'The areas are protocol'],
    [['--skip-tool', 'cont'], 'does not list "cont". Did you mean "count"?'],
    [['--arguments', 'writer.json'], 'writer.json:2:3: "save" may not be called'],
    [['--arguments', 'wrong.json'], 'wrong.json:3:13: "count.text" must be a string'],
  ])('%j is bad usage', async (options, message) => {
    const cwd = workspace({
      'm.json': manifestOf([expectOk({})]),
      'writer.json': { save: {} },
      'wrong.json': { count: { text: 1 } },
    });
    const { status, stderr } = await runCli(['probe', ...options, '--', ...scripted(mixed)], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test('the flags steer the battery, and a missed floor fails the run', async () => {
    const cwd = workspace({ 'arguments.json': { lookup: { text: 'Brest' } } });
    const flags = ['--confirm-read-only', '--skip-tool', 'count', '--arguments', 'arguments.json'];
    const floors = ['--min-readiness', '1', '--min-area', 'coverage=100', '--exclude-latency'];
    const { status, stderr, json } = await runCli(
      ['probe', ...flags, ...floors, '--verbose', '--format', 'json', '--', ...scripted(mixed)],
      { cwd },
    );
    expect(
      ['save', 'lookup', 'delete_all', 'count', 'play'].filter((tool) => calledTools(cwd).has(tool)),
    ).toEqual(['lookup', 'play']);
    expect(stderr).toContain('{"text":"Brest"}');
    expect(existsSync(join(cwd, 'mcp-assay.json'))).toBe(false);
    const report = json();
    expect([status, report.findings.filter(({ severity }) => severity === 'error')]).toEqual([1, []]);
    expect(report.readiness_gate.floors).toMatchObject([
      { subject: 'readiness', observed: report.readiness.score_without_latency, passed: true },
      { subject: 'coverage', floor: 100, passed: false },
    ]);
    expect(Object.keys(report).indexOf('findings')).toBeLessThan(Object.keys(report).indexOf('readiness'));
  });
});

describe('init', () => {
  test('drafts cases that pass at once, and never overwrites', async () => {
    const cwd = workspace();
    const run = (...options) =>
      runCli([...options, '--', ...reference('server-memory')], {
        cwd,
        env: { MEMORY_FILE_PATH: join(cwd, 'memory.jsonl') },
      });
    expect((await run('init')).status).toBe(0);
    const drafted = readFileSync(join(cwd, MANIFEST), 'utf8');
    const { status, json } = await run('probe', '--format', 'json');
    expect(status).toBe(0);
    expect(new Set(json().cases.map(({ tool }) => tool))).toEqual(
      new Set([undefined, 'open_nodes', 'read_graph', 'search_nodes']),
    );
    expect(await run('init')).toMatchObject({ status: 2, stderr: expect.stringContaining('exists already') });
    expect(readFileSync(join(cwd, MANIFEST), 'utf8')).toBe(drafted);
  });

  test('calls only what is safe, and leaves out what fails', async () => {
    const cwd = workspace();
    const server = scripted({ ...mixed, acts: { count: [{}, {}, isError()] } });
    const { stderr, json } = await runCli(['init', '--dry-run', '--', ...server], { cwd });
    const ids = json().probes.map(({ id }) => id);
    expect(ids).toContain('repeats-play');
    expect(ids).not.toContain('repeats-count');
    expect(stderr).toMatch(
      /No cases for delete_all: Not marked read-only, and seems to write.*\nNo cases for lookup: Not marked read-only\.[^]*Left out the case "repeats-count"/,
    );
    expect(['save', 'lookup', 'delete_all'].filter((tool) => calledTools(cwd).has(tool))).toEqual([]);
    expect(existsSync(join(cwd, MANIFEST))).toBe(false);
    expect(await runCli(['init', '--tool', 'save', '--', ...server], { cwd })).toMatchObject({ status: 2 });
  });
});
