import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Readiness } from '../../server/src/formats/readiness.ts';
import { guardRemoteUrl } from '../../server/src/jobs/vouch.ts';
import { gateReadiness } from '../../server/src/probe/readiness/floors.ts';
import { projectRoot } from '../support/cli.ts';
import { assay, orchard } from './battery-support.ts';

const SOUND = ['get_tree', 'list_trees', 'search_trees'];
const namesIn = (calls) => [...new Set(calls.map((call) => /"name":"(\w+)"/.exec(call)[1]))].sort();
const reference = (name, ...args) => ({
  command: [
    process.execPath,
    join(projectRoot, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
    ...args,
  ],
});
const withSettings = (settings) => ({ 'mcp-assay.json': { probes: { orchard: settings } } });

describe('one check of many faulty tools', () => {
  const FAULTS = [
    ['get_unflagged', 'warning error-as-success', '/name'],
    ['get_unflagged_json', 'warning error-as-success', '/name'],
    ['get_unflagged_refusal', 'warning error-as-success', '/name'],
    ['search_empty', 'warning empty-result-as-error', '/name'],
    ['get_unflagged_state', 'warning error-as-success', '/name'],
    ['get_unflagged_french', 'warning error-as-success', '/name'],
    ['get_misflagged', 'warning error-as-success', '/name'],
    ['get_keyed', 'warning opaque-error', '/inputSchema/properties/word'],
    ['get_stringified', 'warning unserialized-result', '/name'],
    ['get_unawaited', 'warning unserialized-result', '/name'],
    ['list_wasps', 'warning empty-result-as-error', '/name'],
    ['get_relayed', 'warning error-as-success', '/name'],
    ['get_gateway', 'warning error-as-success', '/name'],
    ['get_status_code', 'warning error-as-success', '/name'],
    ['get_graph', 'warning error-as-success', '/name'],
    ['get_shapeless', 'warning valid-call-failed', '/name'],
    ['list_pests', 'warning empty-result-as-error', '/name'],
    ['get_unstructured', 'error structured-content-missing', '/outputSchema'],
    ['get_mistyped', 'error structured-content-mismatch', '/outputSchema/properties/kilos'],
    ['get_textless', 'warning structured-without-text', '/name'],
    ['get_blank', 'warning blank-result', '/name'],
    ['get_huge', 'warning oversized-result', '/name'],
    ['list_unlimited', 'warning limit-ignored', '/inputSchema/properties/limit'],
    ['list_cut', 'warning truncated-without-cursor', '/name'],
    ['list_cut_text', 'warning truncated-without-cursor', '/name'],
    ['get_lenient', 'warning invalid-arguments-accepted', '/inputSchema/properties/word'],
    ['get_opaque', 'warning opaque-error', '/inputSchema/properties/word'],
    ['get_raw', 'warning opaque-error', '/inputSchema/properties/word'],
    ['get_stack', 'warning leaky-error', '/name'],
    ['get_query', 'warning leaky-error', '/name'],
    ['get_ledger', 'warning leaky-error', '/name'],
    ['get_password', 'warning leaky-error', '/name'],
    ['get_stricter', 'warning valid-call-failed', '/name'],
    ['get_unhandled', 'warning valid-call-failed', '/name'],
    ['get_bad_block', 'error malformed-result', '/name'],
    ['get_fatal', 'error server-crash', '/name'],
  ];
  const server = orchard(...FAULTS.map(([name]) => name), 'get_by_code', 'get_page');
  let run;
  beforeAll(async () => void (run = await assay(server)));

  test.each(FAULTS)('%s gives only: %s', (name, expected, place) => {
    const own = run.found.filter(({ tool }) => tool === name);
    expect(
      own.map(({ severity, rule, pointer }) => [`${severity} ${rule}`, pointer.replace(/^\/tools\/\d+/, '')]),
    ).toEqual([[expected, place]]);
    expect(own[0].evidence[0].text).toContain(`"name":"${name}"`);
  });

  test('nothing else is found, and a failed guess of ours is not blamed on the server', () => {
    expect(run.found).toHaveLength(FAULTS.length);
    expect(run.gaps.get_by_code).toBe('guessed-arguments');
  });

  test('a crash names the call that causes it', () => {
    expect(run.found[0].message).toContain(
      'crashes on a call to get_fatal without its required argument "word": it exited with status 7',
    );
  });

  test('an id comes from an earlier result, and no call names a real host', () => {
    expect(run.calls).toContain('{"name":"get_tree","args":{"tree_id":"plot7/a"}}');
    expect(run.calls).toContain('{"name":"get_page","args":{"url":"https://example.invalid/"}}');
    expect(run.calls.join()).not.toContain('example.com');
  });

  test('a leaked password does not reach the report', () => {
    expect(JSON.stringify(run.report)).not.toContain('quince-paste-77');
  });

  test('a second run gives the same findings in the same order', async () => {
    const messages = ({ found }) => found.map(({ message }) => message);
    expect(messages(await assay(server))).toEqual(messages(run));
  });
});

describe.concurrent('mishaps', () => {
  test('a silent call is a finding, one with progress is only not measured, and neither hides the rest', async () => {
    const { brief, gaps } = await assay(orchard('get_silent', 'get_gradual', 'get_mistyped'));
    expect(brief).toEqual([
      'warning call-hangs get_silent',
      'error structured-content-mismatch get_mistyped',
    ]);
    expect(gaps.get_gradual).toBe('too-slow');
  });

  test('a call that is lost among others, and answered alone, is not called a hang', async () => {
    expect((await assay(orchard('get_dropped'))).brief).toEqual(['warning unsteady-tool get_dropped']);
  });

  test('a call that freezes the server is told from those that waited behind it', async () => {
    const { brief, gaps } = await assay(orchard('get_frozen'));
    expect(brief).toEqual(['warning call-hangs get_frozen']);
    expect(gaps).toEqual({ fell_tree: 'writer', get_frozen: 'server-failed' });
  });

  test('a crash just after a reply is traced to that call', async () => {
    const { brief, found } = await assay(orchard('get_fatal_later'));
    expect(brief).toEqual(['error server-crash get_fatal_later']);
    expect(found[0].message).toContain('just after answering');
  });

  test('calls stop with one finding when the backend refuses', async () => {
    const { brief, calls, gaps } = await assay(orchard('get_denied', 'get_lenient'));
    expect(brief).toEqual(['warning backend-refused get_denied']);
    expect(calls.filter((call) => !call.includes('no_such_tool')).length).toBeLessThanOrEqual(4);
    expect(gaps.get_tree).toBe('backend-refused');
  });

  test('only probe repeats calls, overlaps them and sends a megabyte', async () => {
    const server = orchard('get_flaky', 'count_alone', 'get_fatal_payload');
    expect((await assay(server)).brief).toEqual([]);
    expect((await assay(server, { full: true })).brief).toEqual([
      'error server-crash get_fatal_payload',
      'warning unsteady-tool count_alone',
      'warning unsteady-tool get_flaky',
    ]);
  });
});

describe.concurrent('safety', () => {
  const server = orchard('get_unmarked', 'delete_rotten');

  test('writers, unmarked tools, doubtful ones and a name shared with a writer are left alone', async () => {
    const { calls, gaps } = await assay(orchard('get_unmarked', 'delete_rotten', 'twin'), { full: true });
    expect(namesIn(calls)).toEqual(['get_tree', 'mcp_assay_no_such_tool', 'search_trees']);
    expect(gaps).toMatchObject({
      fell_tree: 'writer',
      list_trees: 'writer',
      get_unmarked: 'unannotated',
      delete_rotten: 'may-write',
    });
  });

  test('what the user ticks is called and saved', async () => {
    const checklist = vi.fn(async () => ['get_unmarked']);
    const { report, config } = await assay(server, { host: { checklist } });
    expect(checklist.mock.calls[0][0].choices.map(({ label }) => label)).toEqual([
      'delete_rotten (its name says "delete")',
      'get_unmarked',
    ]);
    expect(report.called).toContain('get_unmarked');
    expect(JSON.parse(config).probes).toEqual({ orchard: { read_only: ['get_unmarked'] } });
  });

  test('an empty answer is saved, and the question comes again only on request', async () => {
    const checklist = vi.fn(async () => []);
    const files = { 'mcp-assay.json': JSON.parse((await assay(server, { host: { checklist } })).config) };
    await assay(server, { host: { checklist }, files });
    expect(checklist).toHaveBeenCalledTimes(1);
    await assay(server, { host: { checklist }, files, vouch: true });
    expect(checklist).toHaveBeenCalledTimes(2);
  });

  test('the configuration skips tools and gives arguments, but cannot clear a writer', async () => {
    const files = withSettings({
      read_only: ['fell_tree'],
      skip: ['list_trees'],
      arguments: { get_tree: { tree_id: 'plot9/a' } },
    });
    const { calls, gaps } = await assay(orchard(), { files });
    expect(gaps).toEqual({ fell_tree: 'writer', list_trees: 'skipped' });
    expect(calls).toContain('{"name":"get_tree","args":{"tree_id":"plot9/a"}}');
  });

  test("a server that is not the workspace's own gets no call until the user agrees", async () => {
    const [command, ...args] = orchard().command;
    const files = { '.mcp.json': { mcpServers: { outside: { command, args } } } };
    const unasked = await assay({}, { files });
    expect([unasked.calls, unasked.gaps.get_tree]).toEqual([[], 'unconfirmed']);
    expect((await assay({}, { files, host: { confirm: async () => true } })).report.called).toEqual(SOUND);
  });

  test('a URL off this machine needs a flag or a yes', async () => {
    const guard = (url, allowed, answer) =>
      guardRemoteUrl({ launch: { transport: 'http', url } }, allowed, { confirm: async () => answer });
    for (const url of ['https://mcp.invalid/', 'http://localhost.invalid/', 'http://127.0.0.1.invalid/']) {
      await expect(guard(url)).rejects.toThrow('--allow-remote-http');
      await expect(Promise.all([guard(url, true), guard(url, false, true)])).resolves.toBeDefined();
    }
    await expect(
      Promise.all(['localhost:1', '127.0.0.2', '[::1]'].map((host) => guard(`http://${host}/`))),
    ).resolves.toBeDefined();
  });
});

describe.concurrent('reference servers', () => {
  test.each([
    ['everything', [], { 'trigger-long-running-operation': 'too-slow' }],
    ['filesystem', [import.meta.dirname], { write_file: 'writer' }],
  ])('check finds no fault in server-%s', async (name, args, expected) => {
    const { exitCode, brief, gaps } = await assay(reference(name, ...args));
    expect([exitCode, brief]).toEqual([0, []]);
    expect(gaps).toMatchObject(expected);
  });
});

describe.concurrent('readiness', () => {
  const scores = ({ areas }) =>
    Object.fromEntries(areas.map((area) => [area.name, area.score_without_latency]));

  test('failed and not measured are kept apart, and floors go by the scores', async () => {
    const { readiness } = (await assay(orchard('no-ping', 'get_unmarked', 'get_lenient'), { full: true }))
      .report;
    expect(Readiness.parse(readiness).surface).toEqual({ tools: 6, writers: 1, callable: 4, exercised: 4 });
    expect(scores(readiness)).toMatchObject({ protocol: 88, 'error-honesty': 60, coverage: 80 });
    const honesty = readiness.areas.find(({ name }) => name === 'error-honesty');
    expect(honesty.not_measured).toBe(20);
    expect(honesty.checks.map(({ tool, status, reason }) => [tool, status, reason])).toEqual([
      ['get_lenient', 'failed', 'invalid-arguments-accepted'],
      ['get_unmarked', 'not-measured', 'unannotated'],
    ]);

    const passes = (floors) =>
      gateReadiness({ ...readiness, score: 50, score_without_latency: 60 }, floors)?.passed;
    expect(
      [
        {},
        { minReadiness: 50 },
        { minReadiness: 51 },
        { minReadiness: 60, excludeLatency: true },
        { minAreas: { coverage: 81 } },
      ].map(passes),
    ).toEqual([undefined, true, false, true, false]);
  });

  test("server-memory has no fault, and mcpeval's published score for its catalog", async () => {
    const { brief, report } = await assay(reference('memory'), { full: true });
    expect(brief).toEqual([]);
    expect(scores(report.readiness)).toEqual({
      protocol: 100,
      catalog: 89,
      context: 100,
      'error-honesty': 100,
      reliability: 100,
      coverage: 100,
    });
  });
});

test('settings under the reported name still hold once the server is declared under another', async () => {
  const [command, ...args] = orchard('get_by_code').command;
  const config = { servers: { farm: { command, args } }, probes: { orchard: { skip: ['list_trees'] } } };
  const { gaps, report } = await assay({ server: 'farm' }, { files: { 'mcp-assay.json': config } });
  expect(gaps.list_trees).toBe('skipped');
  expect(report.not_measured.find(({ tool }) => tool === 'get_by_code').message).toContain(
    '"probes": {"orchard": {"arguments"',
  );
});
