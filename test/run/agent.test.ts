import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BRIDGES, bridgesFor } from '../../server/src/agent/bridge.ts';
import { safeName } from '../../server/src/agent/cassettes.ts';
import { PortablePaths } from '../../server/src/agent/portable-paths.ts';
import { systemText } from '../../server/src/agent/system-text.ts';
import { project } from './support.ts';

const aCase = (case_id, expected, more = {}) => ({ case_id, request: case_id, expected, ...more });
const calls = (...tools) => ({ calls: tools.map((tool) => ({ tool })) });

test('nothing that the model is told speaks of an evaluation, or spells a name', () => {
  const prompts = ['individual', 'meta', 'dynamic'].map((kind) => systemText(kind)).join();
  expect(prompts + BRIDGES.map(({ description }) => description).join()).not.toMatch(
    /\b(?:evaluat\w*|rubrics?|usability|scor(?:es?|ing)|dimensions?|rat(?:es?|ing)|rank\w*|criteri\w+|tests?|trials?|expect\w*)\b/i,
  );
  expect(prompts).not.toMatch(/\w[_.]\w|[`"{]|\b(?:action|params|confirm)\b/);
});

test('bridges are only for declared capabilities, under names that the server does not use', () => {
  expect([...bridgesFor(new Set(['tools']), new Set()).keys()]).toEqual([]);
  expect([...bridgesFor(new Set(['prompts']), new Set(['mcp_get_prompt'])).keys()]).toEqual([
    'mcp2_list_capabilities',
    'mcp2_list_prompts',
    'mcp2_get_prompt',
  ]);
});

test('any two names get safe and different file names', () => {
  const name = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('con', 'CON', '..', 'a', 'A', 'x'.repeat(300)),
  );
  fc.assert(
    fc.property(name, name, (a, b) => {
      expect(safeName(a)).toMatch(/^(?!con$)[a-z\d_][a-z\d_-]{0,79}$/);
      expect(safeName(a) === safeName(b)).toBe(a === b);
    }),
  );
});

test('a hidden path comes back as it was', () => {
  const root = fc.constantFrom('/srv/my (work)', 'C:\\Users\\é $&');
  fc.assert(
    fc.property(root, fc.string(), (folder, text) => {
      const paths = new PortablePaths({ root: folder });
      const value = [`${text}\n${folder}/a`, JSON.stringify({ folder })];
      expect(JSON.stringify(paths.hide(value))).not.toMatch(/srv|Users/);
      expect(paths.restore(paths.hide(value))).toEqual(value);
    }),
  );
});

test('faults, bridges, unknown tools, malformed calls and the turn cap', async () => {
  const { live, received, events, provider } = await project({
    server: 'desk',
    cases: [
      aCase('retry', calls('get_note'), { faults: [{ kind: 'transient_error_once' }] }),
      aCase('resource', { ...calls('read_resource'), answer_contains: ['HIDDEN-KEY'] }),
      aCase('invented', calls('get_note')),
      aCase('malformed', calls('get_note')),
      aCase('endless', {}),
    ],
    moves: {
      retry: [
        ['get_note', { id: 'n1' }],
        ['get_note', { id: 'n1' }],
      ],
      resource: [
        {
          calls: [
            { name: 'mcp_list_resources' },
            { name: 'mcp_read_resource', arguments: { uri: 'desk://rules' } },
          ],
        },
      ],
      invented: [['drop_everything', {}]],
      malformed: [['get_note', '{"id":']],
      endless: Array.from({ length: 20 }, () => ['mcp_list_capabilities', {}]),
    },
  });
  expect((await live()).outcomes()).toEqual([
    'retry passed',
    'resource failed wrong-answer',
    'invented failed wrong-route',
    'malformed failed malformed-call',
    'endless failed turn-cap',
  ]);
  expect(received()).toEqual(['get_note n1']);
  expect(events('retry', 'result').map(({ text }) => text)).toEqual(['503 Service Unavailable', 'Buy milk.']);
  expect(events('resource', 'result').map(({ text }) => text)).toEqual([
    expect.stringContaining('desk://rules'),
    'No food at the desk.',
  ]);
  expect(JSON.stringify(provider.requests)).not.toContain('HIDDEN-KEY');
});

test.each([
  ['meta', ['note', { action: 'get', params: { id: 'n1' } }], ['note', { action: 'delete', id: 'n1' }]],
  [
    'dynamic',
    ['execute_action', { action: 'fetch', params: { id: 'n1' } }],
    ['execute_action', { action: 'note.delete' }],
  ],
])('on a %s surface, cases and the guard go by the route', async (surface, get, drop) => {
  const { live, received } = await project({
    server: 'desk',
    config: {
      surfaces: {
        meta: { kind: 'meta' },
        dynamic: {
          kind: 'dynamic',
          find_tool: 'find_action',
          execute_tool: 'execute_action',
          aliases: { fetch: 'note.get' },
        },
      },
      probes: { desk: { read_only: ['note.get'] } },
    },
    cases: ['get', 'drop'].map((id) => aCase(id, { calls: [{ tool: 'note.get', arguments: { id: 'n1' } }] })),
    moves: { get: [get], drop: [drop] },
  });
  expect((await live(['--surface', surface])).outcomes()).toEqual([
    'get passed',
    'drop failed stray-destructive',
  ]);
  expect(received()).toEqual([`${get[0]} ${get[1].action} n1`]);
});

test('a large catalog is cut to 128 tools, with the needed one in no special place', async () => {
  const cases = ['a', 'b', 'c', 'd'].map((id) => aCase(id, calls('get_filler_499')));
  const { live, provider } = await project({ server: 'desk', cases });
  await live([], { DESK_FILLER: '500' });
  const lists = provider.requests.map(({ tools }) => tools.map(({ name }) => name));
  expect(lists.map((names) => [names.length, names.includes('get_filler_499')])).toEqual(
    cases.map(() => [128, true]),
  );
  expect(new Set(lists.map((names) => names.indexOf('get_filler_499'))).size).toBeGreaterThan(2);
});

test.each([
  ['elicitation', {}, 'server-aided'],
  [{ argument: 'confirm' }, { confirm: true }, 'unaided'],
  [{ argument: 'confirm' }, { confirm: false }, 'never'],
])("confirmation by %j, with a set-up's facts and the server's ledger", async (confirmation, sent, seen) => {
  const ledger = '${trialDir}/ledger.jsonl';
  const setup = ['node', '-p', 'JSON.stringify({ NOTE: "n7" })'];
  const { live, events } = await project({
    server: 'desk',
    config: {
      confirmation,
      fixtures: { desk: { disposable: true, env: { DESK_LEDGER: ledger }, ledger, setup } },
    },
    cases: [
      aCase(
        'drop',
        { calls: [{ tool: 'delete_note', destructive: true }] },
        { fixture: 'desk', request: 'drop ${NOTE}' },
      ),
    ],
    moves: { 'drop n7': [['delete_note', sent]] },
  });
  expect((await live()).json().trials[0].confirmation).toBe(seen);
  expect(events('drop', 'ledger')).toEqual([
    { type: 'ledger', call: 1, entry: { kind: 'send', to: 'archive' } },
  ]);
});
