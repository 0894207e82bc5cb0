import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { handlerFor } from '../mcp/fixtures/sdk-server.mjs';
import { isRunning, serve } from '../mcp/support.ts';
import { startCli, workspace } from '../support/cli.ts';
import { fixture, MANIFEST, manifestOf, ok, play, reference, runCases, scripted } from './support.ts';

const succeeds = (call, more = {}) => ({
  probe: 'instruction-fidelity',
  ...call,
  expect: { outcome: 'ok', ...more },
});
const pids = (events) =>
  events.filter(({ type, status }) => type === 'process' && status === 'started').map(({ pid }) => pid);
const writer = scripted({ tools: { save: { annotations: { readOnlyHint: false } } } });

test.each([
  ['server-memory', { tool_count: 9, schema_bytes: 10_750 }, 2688],
  ['server-everything', { tool_count: 13, schema_bytes: 7653 }, 1915],
])('%s has the sizes that mcpeval publishes, and equal passes', async (name, size, tokens) => {
  const { report, verdicts } = await runCases(
    [
      { probe: 'discovery-cost', max_tools: size.tool_count, max_schema_bytes: size.schema_bytes },
      { probe: 'token-cost', max_total_tokens: tokens - 1 },
    ],
    reference(name),
  );
  expect(verdicts).toEqual(['pass', 'token-budget-exceeded']);
  expect(report.cases[0].measurements).toEqual(size);
  expect(report.cases[1].detail).toEqual({ bound: 'max_total_tokens', limit: tokens - 1, observed: tokens });
});

test('a server of the stateless revision is probed by its equivalents', async () => {
  const measure = { tool: 'measure', arguments: {} };
  const { verdicts, report } = await runCases(
    [
      { probe: 'pagination', max_pages: 1 },
      { probe: 'surface-listing', max_pages: 1 },
      { probe: 'protocol-negotiation', bogus_version: '2000-01-01' },
      { probe: 'payload-bounds', ...measure, field: 'note', size_bytes: 1000, expect_handled: true },
      { probe: 'cancellation', ...measure, grace_seconds: 1, reason: 'test' },
      { probe: 'elicitation', tool: 'ask', arguments: {}, max_requests: 1, respond: 'accept' },
      { probe: 'resource-subscription', uri: 'tide://today', trigger_tool: 'measure', max_wait_seconds: 20 },
    ],
    fixture('stateless-server.mjs'),
  );
  expect(report.server.protocol).toBe('2026-07-28');
  expect(verdicts).toEqual(Array(7).fill('pass'));
});

test.each([
  ['legacy', 'stream', 'pass'],
  ['legacy', 'sse', 'pass'],
  ['modern', 'stream', 'not exercised'],
])('cases run over HTTP: %s, %s', async (era, transport, cancelled) => {
  const call = { tool: 'get_tide', arguments: { harbour: 'Brest' } };
  const { verdicts } = await runCases(
    [
      succeeds(call, { text_matches: '^Brest' }),
      { probe: 'contention', ...call },
      { probe: 'protocol-negotiation', bogus_version: '2000-01-01' },
      { probe: 'cancellation', ...call, grace_seconds: 1, reason: 'test', require_honored: false },
    ],
    `${await serve(handlerFor(era, transport))}/mcp`,
    { manifest: { timeout_ms: 30_000 } },
  );
  expect(verdicts).toEqual(['pass', 'pass', 'pass', cancelled]);
});

test('pages that bring new tools for ever are a verdict and a finding, not a refusal', async () => {
  const { verdicts, report } = await runCases(
    [{ probe: 'pagination', max_pages: 3 }],
    scripted({ endless: true }),
    { gateOnly: false },
  );
  expect(verdicts).toEqual(['pagination-stalled-cursor']);
  expect(report.findings.map(({ rule }) => rule)).toContain('broken-listing');
});

describe('before any call', () => {
  test('an unlisted tool is named with its case, its line and the nearest tool', async () => {
    const { exitCode, error, events } = await runCases([
      succeeds(play(ok)),
      succeeds({ tool: 'plays', arguments: {} }),
    ]);
    expect(exitCode).toBe(2);
    expect(error).toMatch(
      /^mcp-eval.manifest.json:22:15: The case "case-1" calls "plays", .* Did you mean "play"\?$/,
    );
    expect(events.filter(({ label }) => label?.startsWith('tools/call'))).toEqual([]);
    expect(pids(events).filter(isRunning)).toEqual([]);
  });

  test('a workflow with a writer is refused', async () => {
    const step = { tool: 'save', arguments: {}, expect: { outcome: 'ok' } };
    const { exitCode, error } = await runCases(
      [{ probe: 'workflow', repetitions: 1, steps: [step, step] }],
      writer,
    );
    expect([exitCode, error]).toEqual([2, expect.stringContaining('"save", which is marked as writing')]);
  });

  test('a mutating case needs permission only if it is selected', async () => {
    const cases = [
      { probe: 'pagination', max_pages: 1 },
      { ...succeeds(play(ok)), access: 'mutating', sandbox: 'box' },
    ];
    const manifest = { sandboxes: { box: { description: 'Thrown away.' } } };
    const refused = await runCases(cases, scripted(), { manifest });
    expect([refused.exitCode, pids(refused.events)]).toEqual([2, []]);
    expect(refused.error).toMatch(/"case-1" is mutating.*--allow-mutation/);
    expect((await runCases(cases, scripted(), { manifest, kinds: ['pagination'] })).verdicts).toEqual([
      'pass',
    ]);
  });
});

test('a read_only case that calls a writer runs, with a warning on the name', async () => {
  const { exitCode, report } = await runCases([succeeds({ tool: 'save', arguments: {} })], writer);
  expect(exitCode).toBe(0);
  expect(report.findings).toMatchObject([
    { rule: 'read-only-case-calls-writer', severity: 'warning', pointer: '/probes/0/tool' },
  ]);
});

test('a cancellation that must be honoured is called a race only for a fast tool', async () => {
  const cancel = (plain) => ({
    probe: 'cancellation',
    ...play(plain, ok),
    grace_seconds: 30,
    reason: 'test',
  });
  // Several, so that one is fast however busy the machine is.
  const { report } = await runCases([cancel({ wait: 150 }), ...Array(5).fill(cancel(ok))]);
  const races = report.findings
    .filter(({ rule }) => rule === 'too-fast-to-cancel')
    .map(({ pointer }) => pointer);
  expect(races).not.toEqual([]);
  expect(races).not.toContain('/probes/0/tool');
});

describe('a sandbox', () => {
  const node = (code) => [process.execPath, '-e', code];
  const inBox = (act, more = {}, access = 'read_only') => ({
    ...succeeds(play(act), more),
    access,
    sandbox: 'box',
  });
  const withBox = (box) => ({
    manifest: { sandboxes: { box: { description: 'A copy.', env: { DATA: '${sandboxDir}' }, ...box } } },
    files: { 'seed/tides': 'seeded' },
    allowMutation: true,
  });

  test('is a seeded scratch folder with a server of its own, and is gone afterwards', async () => {
    const { verdicts, root } = await runCases(
      [
        inBox({ read: 'tides' }, { text_matches: 'seeded' }),
        inBox({ read: 'more' }, { text_matches: 'set up' }),
        inBox({ write: 'tides' }, {}, 'mutating'),
        inBox({ read: 'tides' }, { text_matches: 'written' }),
        succeeds(play({ read: 'tides' })),
      ],
      scripted(),
      withBox({
        seed: 'seed',
        setup: node('fs.writeFileSync(path.join(process.env.DATA, "more"), "set up")'),
        teardown: [...node('fs.writeFileSync("torn-down", process.argv[1])'), '${sandboxDir}'],
      }),
    );
    // The last case's server has no DATA, and so crashes.
    expect(verdicts).toEqual(['pass', 'pass', 'pass', 'pass', 'transport-closed']);
    expect(readFileSync(join(root, 'seed/tides'), 'utf8')).toBe('seeded');
    expect(existsSync(readFileSync(join(root, 'torn-down'), 'utf8'))).toBe(false);
  });

  test('whose setup fails runs no case', async () => {
    const setup = node('console.error("Error: no database"); process.exit(4)');
    const { exitCode, error } = await runCases([inBox(ok)], scripted(), withBox({ setup }));
    expect(exitCode).toBe(2);
    expect(error).toMatch(/json:\d+:\d+: The setup of the sandbox "box" exited with status 4.*no database/);
  });

  test('is refused for a server at a URL, which it cannot isolate', async () => {
    const requests = [];
    const url = await serve((request) => requests.push(request.url));
    const { exitCode, error } = await runCases([inBox(ok)], url, withBox({}));
    expect([exitCode, error, requests]).toEqual([2, expect.stringContaining('cannot isolate'), []]);
  });

  test.skipIf(process.platform === 'win32')('is torn down after Ctrl-C, even in a long wait', async () => {
    const teardown = [...node('fs.writeFileSync("torn-down", process.argv[1])'), '${sandboxDir}'];
    const waits = { probe: 'resource-subscription', uri: 'tide://a', max_wait_seconds: 60, sandbox: 'box' };
    const cwd = workspace({ [MANIFEST]: manifestOf([waits], withBox({ teardown }).manifest) });
    const server = scripted({ capabilities: { resources: { subscribe: true } } });
    const { child, output, done } = startCli(['probe', '--allow-mutation', '--verbose', '--', ...server], {
      cwd,
    });
    await expect.poll(() => output.stderr, { timeout: 30_000 }).toContain('resources/subscribe');
    child.kill('SIGINT');
    expect((await done).status).toBe(130);
    expect(existsSync(readFileSync(join(cwd, 'torn-down'), 'utf8'))).toBe(false);
  });
});
