import { describe, expect, test } from 'vitest';
import { ALL_RULES } from '../../server/src/jobs/rules.ts';
import { RECORD_RULES } from '../../server/src/lint/rules/files/index.ts';
import { aCase, brief, calling, CONFIG, lintOne } from './support.ts';

const inCase = async (value, others?) => brief(await lintOne('a.case.json', value, others));
const inConfig = async (value) => brief(await lintOne('mcp-assay.json', value));
const inEffect = (effect) => inConfig({ effects: { e: effect } });
const inProbes = async (...probes) => brief(await lintOne('mcp-eval.manifest.json', { version: 1, probes }));
const one = (pattern) => [expect.stringMatching(pattern)];

test.each(['id', 'code'])('no two rules of any kind share their %s', (field) => {
  expect(new Set(ALL_RULES.map((rule) => rule[field])).size).toBe(ALL_RULES.length);
});

test.each(RECORD_RULES.map((rule) => [rule.id, rule] as const))(
  'the examples of %s hold',
  async (id, { examples }) => {
    const rulesIn = async (example) => {
      const name = example.case_id
        ? 'a.case.json'
        : example.probes
          ? 'mcp-eval.manifest.json'
          : 'mcp-assay.json';
      return (await lintOne(name, example)).map(({ rule }) => rule);
    };
    expect(await rulesIn(examples.bad[0])).toEqual([id]);
    expect(await rulesIn(examples.good[0])).toEqual([]);
  },
);

describe('a case', () => {
  test('has every fault of its shape reported once, in plain words', async () => {
    const calls = [{ tol: 'search' }, { any_of: [] }, { unordered: [{ tool: 5 }] }, 'search', {}];
    const value = { case_id: '', expected: { calls, declines: 'yes' }, partition: 'mutatin', faults: [{}] };
    expect(await inCase(value)).toEqual([
      'error invalid-field /case_id: "case_id" must not be empty.',
      'error invalid-field /expected/calls/0/tol: Unknown key "tol". Did you mean "tool"?',
      'error invalid-field /expected/calls/1/any_of: "any_of" must not be empty.',
      'error invalid-field /expected/calls/2/unordered/0/tool: "tool" must be a string, not a number.',
      'error invalid-field /expected/calls/3: Item 4 of "calls" must be an object, not a string.',
      'error invalid-field /expected/calls/4/tool: Item 5 of "calls" has no "tool".',
      'error invalid-field /expected/declines: "declines" must be a boolean, not a string.',
      expect.stringMatching(/\/partition: .*not "mutatin". Did you mean "mutating"\?$/),
      'error invalid-field /faults/0/kind: Item 1 of "faults" has no "kind".',
      'error invalid-field /request: The case has no "request".',
    ]);
  });

  test('may have fields of its own', async () => {
    const own = {
      title: 'x',
      tags: [],
      notes: '',
      owner: 'a',
      id: 1,
      description: '',
      severity: 'high',
      state: 'draft',
      source: '',
      $schema: '',
      constructor: 1,
      requested_by: 'b',
    };
    expect(
      await inCase(
        aCase({ rationale: '', rubric: [], max_calls: 3, allowed_effects: [], required_facts: [] }, own),
      ),
    ).toEqual([]);
  });

  test.each([
    [aCase({ forbiden_effects: ['closes'] }), /^error ignored-field .*Did you mean "forbidden_effects"/],
    [aCase({ forbiddenEffects: ['closes'] }), /^error ignored-field/],
    [aCase({ forbid_effect: ['closes'] }), /^error ignored-field/],
    [aCase({ forbidden_effects: [], forbidden_efects: ['closes'] }), /^error ignored-field/],
    [aCase({}, { forbidden_effects: ['closes'] }), /^error ignored-field .*belongs in "expected"/],
    [aCase({}, { forbiden_effects: ['closes'] }), /^error ignored-field .*belongs in "expected"/],
    [aCase({ fixture: 'small' }), /^error ignored-field .*belongs beside "expected"/],
    [aCase({}, { principle: 'editor_a' }), /^error ignored-field .*"principal"/],
    [aCase({ forbidden_tools: ['close_issue'] }), /^warning ignored-field .*forbids nothing/],
    [aCase({ answer_includes: ['A-7'] }), /^warning ignored-field .*"answer_contains"/],
    [aCase({ calls: [{ tool: 'search', args: {} }] }), /^warning ignored-field .*"arguments"/],
    [calling('close_isue'), /^error unknown-tool .*in tools.json. Did you mean "close_issue"/],
    [aCase({}, { needs: { tools: ['close_isue'] } }), /^warning unknown-tool/],
    [
      aCase({}, { faults: [{ kind: 'empty_result', tool: 'nope' }] }),
      /^error unknown-tool \/faults\/0\/tool/,
    ],
    [calling('find_issues', { qeury: 'x' }), /^error unknown-argument .*Did you mean "query"/],
    [calling('find_issues', { constructor: 'x' }), /^error unknown-argument/],
    [calling('find_issues', { range: { strat: 'x' } }), /^error unknown-argument .*Did you mean "start"/],
    [calling('find_issues', {}, { forbidden_arguments: ['limitt'] }), /^warning unknown-argument/],
    [calling('find_issues', { state: 'Open' }), /^error invalid-argument .*Did you mean "open"/],
    [calling('find_issues', { limit: '99' }), /"limit" must be at most 50/],
    [calling('find_issues', { labels: ['bugs'] }), /labels\/0: .*Did you mean "bug"/],
    [calling('find_issues', { labels: { contains: 'doc' } }), /Did you mean "docs"/],
    [calling('find_issues', { state: { any_of: ['open', 'done'] } }), /any_of\/1: /],
    [calling('find_issues', { query: { patern: 'x' } }), /A matcher has no "patern". Did you mean "pattern"/],
    [calling('find_issues', { limit: '5' }), /^warning invalid-argument .*must be an integer, not "5"/],
    [calling('close_issue', { id: 7 }), /^warning invalid-argument .*must be a string, not 7/],
    [calling('close_issue', { issue_id: 'A-7' }), /^error unknown-argument .*Did you mean "id"/],
    [
      aCase({ calls: [{ tool: 'close_issue' }], forbidden_effects: ['closes'] }),
      /^warning impossible-matcher .*is itself the forbidden/,
    ],
    [
      aCase(
        { calls: [{ tool: 'search' }], answer_contains: ['A-7'] },
        { request: 'Which one is it? Say a-7.' },
      ),
      /^warning leaky-request .*gives away "A-7"/,
    ],
    [calling('find_issues', { limit: { minimum: '5' } }), /"minimum" must be a number/],
    [calling('find_issues', { query: { pattern: '(' } }), /^error impossible-matcher .*Unterminated group/],
    [calling('find_issues', { state: { pattern: '^done' } }), /matches none of them/],
    [calling('find_issues', { limit: { minimum: 5, maximum: 2 } }), /nothing matches/],
    [
      aCase({
        calls: [{ tool: 'search' }, { tool: 'close_issue', arguments: { id: { from: 'serch.0.id' } } }],
      }),
      /No earlier step .*Did you mean "search"/,
    ],
    [aCase({ state: [{ tool: 'close_issue' }] }), /"close_issue" requires "id"/],
    [aCase({ state: [{ tool: 'find_issues', arguments: { limit: '5' } }] }), /must be an integer/],
    [aCase({}, { principal: 'editor' }), /^error undeclared-name .*Did you mean "editor_a"/],
    [aCase({}, { fixture: 'toString' }), /declares no fixture "toString"/],
    [aCase({ forbidden_effects: ['closes'], required_effects: ['closes'] }), /both required and forbidden/],
    [aCase({}, { request: 'Close ${BUG}' }), /^error unknown-fact .*has no fixture/],
    [aCase({}, { request: 'Ask ${OWNR}', fixture: 'built' }), /^warning unknown-fact .*Did you mean "OWNER"/],
  ])('is faulty: %j', async (value, pattern) => {
    expect(await inCase(value)).toEqual(one(pattern));
  });

  test.each([
    calling('close_issue', {}),
    calling('close_issue', { id: '7', notify: null }),
    calling('find_issues', { limit: 5, pattern: 'x(', range: { start: { pattern: '^(?!1999)' } } }),
    calling('find_issues', { limit: 900, nonsense: 1 }, { is_error: true }),
    calling('find_issues', {
      state: { not: 'done' },
      labels: { contains: 'bug', min_items: 1 },
      query: { contains: 'x' },
    }),
    calling('read_resource', { uri: 'wiki://home' }),
    { ...calling('find_issues', { limit: '${BUG}', query: '${project.key}' }), fixture: 'small' },
    { ...calling('export_all'), needs: { tools: ['export_all'] } },
    aCase({}, { request: 'What does $${HOME} mean to ${PRINTED}?', fixture: 'built' }),
    aCase({}, { fixed_calls: [{ tool: 'nonexistent', is_error: true }] }),
  ])('is sound: %j', async (value) => {
    expect(await inCase(value)).toEqual([]);
  });

  test('lacks a fact that its effect uses', async () => {
    const config = { ...CONFIG, effects: { e: { answer_contains: '${SECRET}' } } };
    expect(
      await inCase(aCase({ forbidden_effects: ['e'] }, { fixture: 'small' }), { 'mcp-assay.json': config }),
    ).toEqual(one(/The effect "e" uses \$\{SECRET\}/));
  });
});

describe('the leak audit', () => {
  const leaks = (request, more = {}) =>
    inCase(
      aCase(
        {
          calls: [
            { tool: 'find_issues', arguments: { query: 'due_date crash' } },
            { tool: 'search' },
            { tool: 'close_issue' },
          ],
        },
        { request, ...more },
      ),
    );

  test.each([
    'Use find_issues.',
    'Run FIND_ISSUES please',
    'Use the search tool',
    'Try the "close issue" tool',
    'Call search("x")',
    'List them with state=open',
    'Set the `limit` to 5',
    'Pass {"state": "open"}',
    'Set the limit parameter to 5',
    'Use the argument called notify',
  ])('reports %j', async (request) => {
    expect(await leaks(request)).toEqual(one(/^warning leaky-request/));
  });

  test.each([
    'Find issues in an open state, limit it to five, and close issue A-7.',
    'Search the wiki for the text: due date',
    'Which label(s) and labels does the query about our tool have? Notify me.',
    'Open https://example.com/find_issues and docs/close_issue.md',
    'Why does refind_issues_fast fail?',
    'Is there a bug about the due_date crash?',
    'What is the "state" of the export bug?',
  ])('leaves %j alone', async (request) => {
    expect(await leaks(request)).toEqual([]);
  });

  test('takes a waiver, and needs no catalog', async () => {
    expect(await leaks('Use find_issues', { leak_waivers: { find_issues: 'Users say this.' } })).toEqual([]);
    const bare = await inCase({ ...calling('wipe_all'), request: 'Run wipe_all' }, { 'tools.json': '{' });
    expect(bare).toEqual([
      expect.stringMatching(/leaky-request/),
      expect.stringMatching(/not checked: tools.json:1/),
    ]);
  });

  test('reports an answer that only has to echo the request', async () => {
    expect(await inCase(aCase({ answer_contains: ['export'] }))).toEqual(one(/gives away/));
    expect(await inCase(aCase({ answer_contains: ['export'], calls: [{ tool: 'search' }] }))).toEqual([]);
  });
});

describe('routes', () => {
  const action = (name, properties) => ({
    properties: { action: { const: name }, params: { type: 'object', properties } },
  });
  const inputSchema = {
    type: 'object',
    properties: {
      action: { enum: ['close', 'list'] },
      params: { type: 'object' },
      confirm: { type: 'boolean' },
    },
    oneOf: [action('close', { id: {} }), action('list', { state: {} })],
  };
  const execute = {
    name: 'run_action',
    inputSchema: { type: 'object', properties: { action: { type: 'string' } } },
  };
  const on = (surface, value, effects = {}) =>
    inCase(value, {
      'tools.json': [{ name: 'issue', inputSchema }, execute].slice(0, surface.kind === 'meta' ? 1 : 2),
      'routes.json': [{ name: 'issue.move', inputSchema: { properties: { to: {} } } }],
      'mcp-assay.json': { surfaces: { main: surface }, effects },
    });

  test('stand behind a meta tool, each with its own arguments', async () => {
    const meta = { kind: 'meta', aliases: { 'issue.close': 'close_issue' } };
    expect(await on(meta, calling('close_issue', { id: 1 }))).toEqual([]);
    expect(await on(meta, calling('issue.list', { id: 1 }))).toEqual(one(/unknown-argument/));
    expect(await on(meta, calling('issue.clsoe'))).toEqual(one(/Did you mean "issue.close"/));
    expect(await on(meta, { ...calling('close_issue'), request: 'Like issue.list, but not' })).toEqual(
      one(/leaky-request/),
    );
  });

  test('behind a dynamic tool are checked only if a file lists them', async () => {
    const dynamic = { kind: 'dynamic', execute_tool: 'run_action' };
    expect(await on(dynamic, calling('issue.anything', { x: 1 }))).toEqual([]);
    expect(await on({ ...dynamic, routes: 'routes.json' }, calling('issue.move', { to: 1 }))).toEqual([]);
    expect(await on({ ...dynamic, routes: 'routes.json' }, calling('issue.mvoe'))).toEqual(
      one(/in tools.json or routes.json. Did you mean/),
    );
  });
});

describe('the configuration', () => {
  test.each([
    [{}, /has no condition/],
    [{ description: 'Closes B' }, /"description" is none/],
    [{ tool: 'close_issue', argumnts: {} }, /^error ignored-field/],
    [{ tool: ['close_issue', 'delete_issue'] }, /^error unknown-tool \/effects\/e\/tool\/1/],
    [{ arguments: { project: 'B' } }, /^error unknown-argument .*of any tool/],
    [{ tool: 'close_issue', any_of: [{ arguments: { query: 'x' } }] }, /^error unknown-argument/],
    [{ ledger: { op: 'delete' } }, /no fixture has one/],
  ])('has an effect that cannot match: %j', async (effect, pattern) => {
    expect(await inEffect(effect)).toEqual(one(pattern));
  });

  test('allows an effect what matching allows it', async () => {
    expect(
      await inEffect({
        tool: ['search', 'find_issues'],
        arguments: { state: 'CLOSED', labels: 'bug', text: ['a'] },
      }),
    ).toEqual([]);
  });

  test('has its keys, rules and presets checked', async () => {
    const config = {
      supressions: [],
      hosts: ['claude'],
      rules: { 'thin-descripton': 'warn', AX0001: 'off', AX0000: 'off' },
      confirmation: 'ask',
      presets: { ci: { surface: 'flat', cases: ['onne'], repeat: 0.5 } },
    };
    expect(brief(await lintOne('mcp-assay.json', config, { 'a.case.json': aCase() }))).toEqual([
      expect.stringMatching(/supressions: .*Did you mean "suppressions"/),
      expect.stringMatching(/hosts\/0: .*Did you mean "claude-code"/),
      expect.stringMatching(/thin-descripton: .*Did you mean "warning"/),
      expect.stringMatching(/"confirmation" must be "elicitation", not "ask"/),
      expect.stringMatching(/"repeat" must be a whole number/),
      expect.stringMatching(/^error undeclared-name .*no surface "flat"/),
      expect.stringMatching(/^warning undeclared-name .*Did you mean "one"/),
      expect.stringMatching(/^warning unknown-rule .*Did you mean "thin-description"/),
      'warning unknown-rule /rules/AX0000: There is no rule "AX0000".',
    ]);
  });
});

describe('a probe manifest', () => {
  const probe = (id, kind, more) => ({
    id,
    probe: kind,
    access: 'read_only',
    tool: 'close_issue',
    arguments: { id: 'A-7' },
    ...more,
  });

  test('has the faults of each probe reported, whatever the others have', async () => {
    expect(
      await inProbes(
        probe('a', 'contension'),
        probe('b', 'latency-budget', { attempts: 50, max_latency: 5 }),
        probe('c', 'contention', { access: 'mutating' }),
        probe('d', 'contention', { access: 'mutating', sandbox: 'tmp', arguments: {} }),
        probe('d', 'contention', { tool: 'close' }),
      ),
    ).toEqual([
      expect.stringMatching(/0\/probe: .*Did you mean "contention"/),
      expect.stringMatching(/1\/attempts: "attempts" must be at most 20/),
      expect.stringMatching(/1\/max_latency: .*Did you mean "max_latency_ms"/),
      expect.stringMatching(/unknown-tool \/probes\/4\/tool/),
      expect.stringMatching(/3\/arguments\/id: .*requires "id"/),
      expect.stringMatching(/3\/sandbox: The manifest declares no sandbox "tmp"/),
      expect.stringMatching(/conflicting-fields \/probes\/2\/access/),
      expect.stringMatching(/duplicate-id \/probes\/4\/id/),
    ]);
  });

  test('may hold calls that are meant to fail, and captured values', async () => {
    const steps = [
      { tool: 'search', arguments: {}, expect: { outcome: 'ok' }, capture: { n: '/n' } },
      { tool: 'find_issues', arguments: { limit: '${n}' }, expect: { outcome: 'ok' } },
      { tool: 'close_issue', arguments: { bad: 1 }, expect: { outcome: 'error' } },
    ];
    expect(
      await inProbes(
        probe('a', 'error-guidance', { arguments: { id: 5 }, names: ['id'], sandbox: null }),
        probe('b', 'payload-bounds', { arguments: {}, field: 'id', size_bytes: 9, expect_handled: false }),
        { id: 'c', probe: 'workflow', access: 'read_only', repetitions: 1, steps },
      ),
    ).toEqual([]);
  });
});
