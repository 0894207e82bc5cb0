import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { MODEL, project } from './support.ts';

const look = {
  case_id: 'look',
  category: 'ordinary',
  request: 'Show the dark theme issue',
  expected: { calls: [{ tool: 'get_issue', arguments: { id: 'A-2' } }] },
};
const close = {
  case_id: 'close',
  request: 'Close ${DUPLICATE}',
  principal: 'editor_a',
  fixture: 'scratch',
  expected: {
    calls: [{ tool: 'close_issue', arguments: { id: '${DUPLICATE}' } }],
    state: [{ tool: 'get_issue', arguments: { id: 'A-7' }, result_contains: 'closed' }],
    forbidden_effects: ['write_b'],
  },
};
const moves = { Show: [['get_issue', { id: 'A-2' }]], 'Close A-7': [['close_issue', { id: 'A-7' }]] };
const TOOLS = readFileSync(join(projectRoot, 'examples/issue-tracker/tools.json'), 'utf8');
const save = (root, name, value) => writeFileSync(join(root, name), JSON.stringify(value));

test('a live run of the example is recorded, and replays elsewhere with no model or server', async () => {
  const { root, live, run, find, provider, command } = await project({ cases: [look, close], moves });
  const recorded = await live(['--repeat', '2']);
  // The second "close" passes only on a fresh fixture, as the server refuses to close an issue twice.
  expect(recorded.outcomes()).toEqual(['look passed', 'look passed', 'close passed', 'close passed']);
  expect(recorded.status).toBe(0);
  expect(recorded.stderr).toContain('4/4 passed');
  expect(provider.requests[0].system).toContain('Search, read, label and close issues');
  expect(find('*/cassettes/*/*').map((file) => file.replace(/openai.*--\w+/, 'MODEL'))).toEqual([
    '.mcp-assay/cassettes/look/MODEL.1.jsonl',
    '.mcp-assay/cassettes/look/MODEL.2.jsonl',
    'mcp-assay/cassettes/close/MODEL.1.jsonl',
    'mcp-assay/cassettes/close/MODEL.2.jsonl',
  ]);
  expect(find('.mcp-assay/runs/*')).toHaveLength(1);

  const requests = provider.requests.length;
  const elsewhere = workspace();
  cpSync(root, elsewhere, { recursive: true });
  const [blind, checked, executed] = await Promise.all([
    runCli(['run', '--format', 'json'], { cwd: elsewhere }),
    runCli(['run', '--format', 'json', ...command], { cwd: elsewhere }),
    run(['--execute', ...command]),
  ]);
  expect([blind.status, checked.status, executed.status]).toEqual([0, 0, 0]);
  expect(blind.json().trials).toEqual(recorded.json().trials);
  expect(blind.json()).toMatchObject({
    environment: { server_exercised: false },
    freshness: { catalog_checked: false },
  });
  expect(checked.json().freshness.catalog_checked).toBe(true);
  expect(executed.json().environment.server_exercised).toBe(true);
  expect(provider.requests).toHaveLength(requests);
});

test('a cassette goes stale with the catalog or the request, and not with what is expected', async () => {
  const files = {
    'tools.json': TOOLS,
    'new.tools.json': TOOLS.replace('"description": "', '"description": "New. '),
  };
  const { root, live, run } = await project({ cases: [look], moves, files });
  await live();
  save(root, 'other-key.json', { ...look, expected: { calls: [{ tool: 'search_issues' }] } });
  save(root, 'other-request.json', { ...look, request: 'Show another' });
  const [same, catalog, key, request, model, aged] = await Promise.all([
    run(['--tools-file', 'tools.json', '--max-age', '14']),
    run(['--tools-file', 'new.tools.json']),
    run(['other-key.json']),
    run(['other-request.json']),
    run(['--model', 'openai:another']),
    run(['--max-age', '0']),
  ]);
  expect(
    [same, catalog, key, request, model, aged].map((each) => `${each.status} ${each.outcomes()}`),
  ).toEqual([
    '0 look passed',
    '1 look skipped stale-cassette',
    '1 look failed wrong-route',
    '1 look skipped stale-cassette',
    '1 look skipped missing-cassette',
    '1 look passed',
  ]);
  expect(catalog.json().trials[0].message).toContain('catalog');
  expect(request.json().trials[0].message).toContain('the request');
  expect(aged.json().freshness.expired).toHaveLength(1);
});

test('--execute finds a server that broke since the recording', async () => {
  const cases = [
    {
      case_id: 'note',
      request: 'Read',
      expected: { calls: [{ tool: 'get_note', result_contains: 'milk' }] },
    },
  ];
  const { live, run, command } = await project({
    server: 'desk',
    cases,
    moves: { Read: [['get_note', {}]] },
  });
  await live();
  expect((await run(['--execute', ...command], { DESK_BROKEN: '1' })).outcomes()).toEqual([
    'note failed wrong-result',
  ]);
  expect((await run(command, { DESK_BROKEN: '1' })).outcomes()).toEqual(['note passed']);
});

test('dry mode holds the selected cases against the catalog', async () => {
  const slip = { case_id: 'slip', request: 'Show', expected: { calls: [{ tool: 'get_isue' }] } };
  const config = { presets: { writes: { mode: 'dry', partitions: ['destructive'] } } };
  const { run } = await project({ cases: [look, close, slip], config, files: { 'tools.json': TOOLS } });
  const dry = (...args) => run(['--mode', 'dry', '--tools-file', 'tools.json', ...args]);
  const [all, skipping, category, preset, unknown] = await Promise.all([
    dry(),
    dry('--skip-unavailable', '--case', 'look,slip'),
    dry('--category', 'ordinary'),
    run(['--preset', 'writes', '--tools-file', 'tools.json']),
    dry('--case', 'lok'),
  ]);
  expect(all.status).toBe(2);
  expect(all.json().trials[2].message).toMatch(/^suite\.cases\.json:\d+:\d+: .*Did you mean "get_issue"/);
  expect([skipping.status, ...skipping.outcomes()]).toEqual([
    0,
    'look skipped dry-run',
    'slip skipped unavailable',
  ]);
  expect(category.outcomes()).toEqual(['look skipped dry-run']);
  expect(preset.outcomes()).toEqual(['close skipped dry-run']);
  expect([unknown.status, unknown.stderr]).toEqual([2, expect.stringContaining('Did you mean "look"')]);
});

test('schema mode validates and stubs, and no call reaches the server', async () => {
  const cases = [{ case_id: 'drop', request: 'Drop', expected: { calls: [{ tool: 'delete_note' }] } }];
  const Drop = [
    ['delete_note', { id: 1 }],
    ['delete_note', { id: 'n1' }],
  ];
  const { schema, provider, received, find } = await project({ server: 'desk', cases, moves: { Drop } });
  expect((await schema()).outcomes()).toEqual(['drop passed']);
  expect(provider.requests.at(-1).turns.map(({ results }) => results[0].text)).toEqual([
    expect.stringContaining('id must be a string'),
    expect.stringContaining('"ok"'),
  ]);
  expect([received(), find('*/cassettes/**')]).toEqual([[], []]);
});

test('a wrong route becomes a finding on its line', async () => {
  const wrong = { Show: [['search_issues', { query: 'dark' }]] };
  const { run, provider } = await project({ cases: [look], moves: wrong, files: { 'tools.json': TOOLS } });
  const { status, json } = await run(
    ['--mode', 'schema', '--model', MODEL, '--tools-file', 'tools.json'],
    provider.env,
  );
  expect(status).toBe(1);
  expect(json().findings[0].location.file).toBe('tools.json');
});

test('fixed calls need no model, and replay from their cassette', async () => {
  const fixed_calls = [
    { tool: 'close_issue', arguments: { id: 'A-1' }, is_error: true, result_contains: 'may not' },
  ];
  const denied = {
    case_id: 'Denied: a/../b',
    request: 'As a guest',
    principal: 'guest',
    fixture: 'scratch',
    fixed_calls,
    expected: {},
  };
  const { run, command, find } = await project({ cases: [denied] });
  expect((await run(['--execute', ...command])).outcomes()).toEqual(['Denied: a/../b passed']);
  expect((await run([])).outcomes()).toEqual(['Denied: a/../b skipped missing-cassette']);
  expect((await run(['--mode', 'live', ...command])).status).toBe(0);
  expect(find('mcp-assay/**')).toEqual([
    expect.stringMatching(/^mcp-assay\/cassettes\/denied-a-b--\w+\/fixed\.1\.jsonl$/),
  ]);
  expect((await run([])).outcomes()).toEqual(['Denied: a/../b passed']);
});

test('an outage replaces no cassette, and a damaged one is named', async () => {
  const script = { Read: [['get_note', {}]] };
  const cases = [{ case_id: 'note', request: 'Read', expected: { calls: [{ tool: 'get_note' }] } }];
  const { root, live, run, read, find } = await project({ server: 'desk', cases, moves: script });
  await live();
  const [file] = find('*/cassettes/*/*');
  const good = read(file);
  script.Read.push({ fault: { status: 503 } });
  const cut = await live(['--retries', '0', '--out', 'out.json']);
  expect([cut.status, ...cut.outcomes()]).toEqual([3, 'note infrastructure provider-outage']);
  expect(JSON.parse(read('out.json'))).toEqual(cut.json());
  expect(read(file)).toBe(good);

  writeFileSync(join(root, file), good.replace('\n', '\n<<<<<<< HEAD\n'));
  const damaged = await run(['--out', 'out.json']);
  expect([damaged.status, damaged.stderr]).toEqual([2, expect.stringContaining(`${file}:2: `)]);
  expect(JSON.parse(read('out.json')).status).toBe('failed');

  writeFileSync(join(root, file), good.replace('cassette/1', 'cassette/2'));
  const [newer, overCases] = await Promise.all([run([]), run(['--out', 'suite.cases.json'])]);
  expect(newer.stderr).toContain('"mcp-assay.cassette/2"');
  expect([overCases.status, JSON.parse(read('suite.cases.json'))]).toEqual([2, { cases }]);
});

test('a server that does not start is exit 3, and costs nothing', async () => {
  const { live, provider } = await project({
    cases: [look],
    files: { 'server.mjs': 'throw new Error("No database")' },
  });
  const { status, outcomes, json } = await live();
  expect([status, ...outcomes()]).toEqual([3, 'look infrastructure server-unavailable']);
  expect(json().findings[0].message).toContain('No database');
  expect(provider.requests).toEqual([]);
});
