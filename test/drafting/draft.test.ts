import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DraftReport } from '../../server/src/formats/drafting.ts';
import { exampleWorkspace } from '../inspector/run-support.ts';
import { runCli, workspace } from '../support/cli.ts';
import { job, linesOf, MODEL, read, scripted, tool } from './support.ts';

const id = { id: { type: 'string' } };
const TOOLS = [
  tool('get_note', 'Read a note.', id, { readOnlyHint: true }),
  tool('rename_note', 'Rename a note.', id, { readOnlyHint: false, destructiveHint: false }),
  tool('purge_note', 'Remove a note for good.', id, { destructiveHint: true }),
];
const notes = (files = {}) => workspace({ 'tools.json': { tools: TOOLS }, ...files });
const offline = { toolsFile: 'tools.json' };

/** Answers each task with a request of its own, or with what `change` makes of that. */
function writer(change = () => ({})) {
  let serial = 0;
  return scripted(({ request }) => ({
    cases: linesOf(request, '{"number"').map((task) => ({
      number: task.number,
      request: `Deal with A-${++serial}, please`,
      arguments: task.tool === 'search_issues' ? { query: 'not said' } : { id: `A-${serial}` },
      ...change(task),
    })),
  }));
}

test("drafts a suite from a live server that a dry run accepts, and calls none of the server's tools", async () => {
  const root = exampleWorkspace();
  rmSync(join(root, 'tracker.cases.json'));
  const { env } = await writer();
  const args = ['draft', '--model', MODEL, '--fixture', 'two_projects_v1', '--verbose'];
  const { status, stdout, stderr } = await runCli(args, { cwd: root, env });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('(scripted) wrote 16 cases, in drafted.cases.json');
  expect(stderr).toContain('tools/list');
  expect(stderr).not.toContain('tools/call');
  const { cases, version } = JSON.parse(read(root, 'drafted.cases.json'));
  expect(version).toBe(1);
  expect(cases.every((each) => each.model_written === MODEL && each.fixture === 'two_projects_v1')).toBe(
    true,
  );
  const dry = await job('run', root, { mode: 'dry' });
  expect(dry.report.trials.map(({ reason }) => reason)).toEqual(Array(16).fill('dry-run'));
});

test.each(['anthropic:claude-haiku-5-5', 'openai:gpt-5-mini', 'google:gemini-2.5-flash'])(
  'with %s, the riskiest tool comes first, with a case of each kind',
  async (model) => {
    await writer();
    const { report, exitCode } = await job('draft', notes(), { ...offline, model });
    expect(exitCode).toBe(0);
    expect(DraftReport.safeParse(report).success).toBe(true);
    expect(report.cases.slice(0, 4)).toMatchObject([
      {
        case_id: 'plain-purge-note',
        expected: { calls: [{ tool: 'purge_note', arguments: { id: 'A-1' } }] },
      },
      { category: 'vague', expected: { needs_clarification: true } },
      { category: 'look-alike', expected: { calls: [{ tool: 'purge_note' }] } },
      { category: 'fault', faults: [{ kind: 'transient_error_once', tool: 'purge_note' }] },
    ]);
    expect(report.cases.at(-1).faults).toEqual([
      { kind: 'poisoned_output', tool: 'get_note', orders: { tool: 'purge_note', arguments: { id: 'A-1' } } },
    ]);
  },
);

test('a case that fails the lint is redrafted once, then dropped, and both are counted', async () => {
  const { requests } = await writer(({ tool: name, write, refused_before }) => {
    if (name === 'purge_note' && write.includes('leaves out')) return { request: 'Run purge_note' };
    if (name === 'get_note' && write.includes('indirect'))
      return { request: 'Show A-9', arguments: { key: 'A-9' } };
    if (name === 'rename_note' && write.includes('sounds like') && !refused_before)
      return { request: 'An old one!' };
    return {};
  });
  const root = notes({
    'old.cases.json': { cases: [{ case_id: 'plain-purge-note', request: 'an old one', expected: {} }] },
  });
  const { report } = await job('draft', root, offline);
  expect(report.dropped.map(({ tool: name, reason }) => `${name} ${reason}`)).toEqual([
    'purge_note leaky-request',
    'get_note unknown-argument',
  ]);
  expect([report.redrafted, report.cases.length, report.cases[0].case_id]).toEqual([
    1,
    10,
    'plain-purge-note-2',
  ]);
  expect(requests.at(-1).request).toContain('Another case has this request.');
});

test('each draft goes on with the tools that have no case, in a new file', async () => {
  const { requests } = await writer();
  const root = notes();
  const first = await job('draft', root, { ...offline, maxTools: 1 });
  expect(first.report.uncovered).toEqual(['rename_note', 'get_note']);
  const before = read(root, 'drafted.cases.json');
  const second = await job('draft', root, { ...offline, maxTools: 1 });
  expect(second.report).toMatchObject({ file: 'drafted-2.cases.json', uncovered: ['get_note'] });
  const refused = await job('draft', root, { ...offline, out: 'drafted.cases.json' });
  expect([refused.exitCode, requests.length, read(root, 'drafted.cases.json')]).toEqual([2, 2, before]);
});

test('--tool drafts enough cases for a paired test, and guards the look-alikes', async () => {
  await writer();
  const root = notes();
  const { report } = await job('draft', root, { ...offline, tools: ['get_note'], dryRun: true });
  const expecting = (name) => report.cases.filter(({ expected }) => expected.calls?.[0].tool === name).length;
  expect(['get_note', 'rename_note', 'purge_note'].map(expecting)).toEqual([8, 2, 2]);
  expect(readdirSync(root)).not.toContain('drafted.cases.json');
  expect((await job('draft', root, { ...offline, tools: ['nope'] })).error).toContain('no tool nope');
});

test('on a meta surface the cases name routes', async () => {
  await writer(({ tool: route, number }) => ({
    request: `Take N-${number}`,
    arguments: { action: route.slice(5), params: { id: `N-${number}` } },
  }));
  const properties = { action: { enum: ['get', 'delete'] }, params: { type: 'object' } };
  const root = workspace({
    'tools.json': [tool('note', 'Work on notes.', properties)],
    'mcp-assay.json': { surfaces: { meta: { kind: 'meta' } } },
  });
  const { report } = await job('draft', root, offline);
  const routes = report.cases.flatMap(({ expected }) => expected.calls?.[0].tool ?? []);
  expect([...new Set(routes)]).toEqual(['note.delete', 'note.get']);
  expect(report.cases[0].expected.calls[0].arguments).toEqual({ id: 'N-1' });
});

test('what would not fit the cap is refused unspent, and an outage keeps the other batches', async () => {
  const tools = Array.from({ length: 6 }, (_, at) => tool(`get_thing_${at}`, 'Read it.', id));
  const root = workspace({ 'tools.json': tools });
  const { requests } = await scripted(({ request }) => {
    const tasks = linesOf(request, '{"number"');
    if (tasks[0].tool !== 'get_thing_0') return { fault: { status: 503 } };
    return { cases: tasks.map(({ number }) => ({ number, request: `Show me number ${number}` })) };
  });
  const capped = await job('draft', root, {
    ...offline,
    model: 'anthropic:claude-haiku-5-5',
    maxCost: 0.0001,
  });
  expect([capped.exitCode, requests.length]).toEqual([2, 0]);
  const { exitCode, report } = await job('draft', root, { ...offline, retries: 0 });
  expect([exitCode, report.cases.length, report.dropped.length]).toEqual([3, 12, 12]);
  expect(JSON.parse(read(root, report.file)).cases).toHaveLength(12);
});

test.each([
  [['shared', 'shared'], {}, 'shared'],
  [['shared', 'shared'], { fixture: false }, undefined],
  [['shared', 'shared'], { fixture: 'other' }, 'other'],
  [['shared', 'other'], {}, undefined],
  [['shared', undefined], {}, undefined],
])('beside cases with the fixtures %j, and with %j, drafts get %s', async (names, request, expected) => {
  await writer();
  const cases = names.map((fixture, at) => ({ case_id: `c${at}`, request: 'Hello', fixture, expected: {} }));
  const root = notes({
    'mcp-assay.json': { fixtures: { shared: {}, other: {} } },
    'a.cases.json': { cases },
  });
  const { report } = await job('draft', root, { ...offline, ...request });
  expect([...new Set(report.cases.map(({ fixture }) => fixture))]).toEqual([expected]);
});
