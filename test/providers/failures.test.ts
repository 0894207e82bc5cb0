import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf } from '../../server/src/agent/providers/failure.ts';
import { Refusal } from '../../server/src/agent/providers/http.ts';
import { legalNames } from '../../server/src/agent/providers/tool-names.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { inOrder, open, OPENING, openMocked, times } from './support.ts';

const ID = 'openai-compatible:scripted';
const failure = (status, error, headers?) =>
  failureOf(
    new Refusal(status, JSON.stringify({ error }), new Headers(headers)),
    { baseUrl: 'http://localhost' },
    [],
  );

test.each([
  ['anthropic', { message: 'tools.1.custom.input_schema: JSON schema is invalid.' }],
  ['openai', { message: "Invalid schema for function 'issues_close': array schema missing items." }],
  ['openai', { message: 'String too long.', param: 'tools[1].description' }],
  ['qwen', { message: "Invalid 'tools[1].function.parameters'." }],
  ['google', { message: "Invalid value at 'tools[0].function_declarations[1].parameters.type'" }],
  [
    'google',
    { message: 'Unable to submit request because `issues_close` functionDeclaration has a bad schema' },
  ],
])("%s's %j is traced to the tool", async (provider, error) => {
  const { ask, mock } = await openMocked(`${provider}:scripted`, () => ({
    fault: { status: 400, body: { error } },
  }));
  expect((await ask()).fault).toMatchObject({
    kind: 'schema-rejected',
    tool: 'issues.close',
    retried: false,
  });
  expect(mock.requests).toHaveLength(1);
});

test.each([
  [400, "Invalid 'tools': array too long. Expected an array with maximum length 128.", 'bad-request'],
  [400, "Invalid value at 'tools[0]': too many declarations", 'bad-request'],
  [400, 'API key not valid. Please pass a valid API key.', 'auth'],
  [429, { message: 'You exceeded your current quota.', code: 'insufficient_quota' }, 'auth'],
  [400, { message: 'No such model.', code: 'model_not_found' }, 'unknown-model'],
  [404, 'model: claude-nope', 'unknown-model'],
  [500, 'JSON schema conversion failed: Unrecognized schema', 'schema-rejected'],
  [529, 'Overloaded', 'outage'],
  [408, 'Request timed out', 'outage'],
])('%i %j means %s', (status, error, kind) => {
  expect(failure(status, error).kind).toBe(kind);
});

test.each([
  [{ 'retry-after': '2' }, '', 2000],
  [{ 'retry-after': '2', 'retry-after-ms': '1500' }, '', 1500],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, '', 0],
  [{ 'retry-after': 'soon' }, '', undefined],
  [{}, { details: [{ retryDelay: '17s' }] }, 17_000],
])('%j %j asks for a wait of %s ms', (headers, error, ms) => {
  expect(failure(429, error, headers).retryAfterMs).toBe(ms);
});

test('a wait of an hour is not waited for, and a cancel ends a shorter one', async () => {
  const limited = (after) => ({ fault: { status: 429, headers: { 'retry-after': after } } });
  const { ask, model, cancellation } = await openMocked(ID, inOrder(limited('3600'), limited('100')));
  expect((await ask()).fault).toMatchObject({ kind: 'rate-limit', retried: false });
  const waiting = model.start(OPENING, () => setImmediate(() => cancellation.abort(new Error('Cancelled'))));
  await expect(waiting.next([])).rejects.toThrow('Cancelled');
});

test('fewer requests run in parallel after a 429, until all get through', async () => {
  const script = () => (mock.load.now > 2 ? { fault: { status: 429 } } : { delayMs: 20 });
  const { ask, mock, faults } = await openMocked(ID, script, { concurrency: 16, retries: 5 });
  expect(new Set((await times(24, ask)).map(({ kind }) => kind))).toEqual(new Set(['turn']));
  expect(faults.length).toBeGreaterThan(0);
});

test('fewer requests run in parallel once answers take minutes', async () => {
  const now = performance.now.bind(performance);
  let skipped = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + skipped);
  onTestFinished(() => clock.mockRestore());
  const script = () => (mock.requests.length === 4 && (skipped = 200_000), { delayMs: 20 });
  const { ask, mock } = await openMocked(ID, script, { concurrency: 4 });
  await times(4, ask);
  mock.load.peak = 0;
  await times(4, ask);
  expect(mock.load.peak).toBeLessThan(4);
});

test.each([
  [500, 'Failed to parse input at pos 0: <tool_call>[{"name": '],
  [500, `error parsing tool call: raw='{"id": ]'`],
  [400, "Tool call validation failed: parameters for tool 'find' did not match schema"],
])("%i %j is the model's malformed call, and is not asked again", async (status, message) => {
  const { ask, mock, faults } = await openMocked(ID, () => ({ fault: { status, message } }));
  expect(await ask()).toMatchObject({ kind: 'turn', calls: [{ unparsable: message }] });
  expect([mock.requests.length, faults]).toEqual([1, []]);
});

test('a turn that fills the output limit is cut off, whatever the endpoint says', async () => {
  const script = () => ({ calls: [{ name: 'find', arguments: '{' }], usage: { input: 100, output: 4096 } });
  expect((await (await openMocked('openai:scripted', script)).ask()).turn.stop).toBe('length');
});

test.each([
  ['<think>\nIs it B-2?\n</think>\n\nIt is A-7.', 'It is A-7.'],
  ['<think>Is it B-2?', ''],
  ['A-7 is about <think> tags.', 'A-7 is about <think> tags.'],
])('of %j the answer is %j', async (text, answer) => {
  expect((await (await openMocked(ID, () => ({ text }))).ask()).turn.text).toBe(answer);
});

test('a pause keeps requests apart', async () => {
  const { ask } = await openMocked(ID, inOrder(), { pauseMs: 30 });
  const start = performance.now();
  await times(4, ask);
  expect(performance.now() - start).toBeGreaterThanOrEqual(90);
});

test('with tools worth caching, one request goes first', async () => {
  const tools = [{ name: 'find', description: 'Finds issues. '.repeat(500), inputSchema: {} }];
  const answered = [];
  const script = () => (answered.push(mock.requests.filter(({ answer }) => answer).length), { delayMs: 30 });
  const { ask, mock } = await openMocked('anthropic:scripted', script);
  await times(4, () => ask({ ...OPENING, tools }));
  expect(answered.filter((count) => count === 0)).toHaveLength(1);
});

test('an endpoint that is not there is tried for one trial, not for each', async () => {
  const gone = await startMockProvider(inOrder());
  await gone.close();
  const { ask, faults } = await open([ID], { env: gone.env, retries: 1 });
  expect((await ask()).fault).toMatchObject({
    kind: 'outage',
    message: expect.stringMatching(/^Cannot reach/),
  });
  await ask();
  expect(faults.map(({ retried }) => retried)).toEqual([true, false, false]);
});

test("one model's bad key leaves another model running", async () => {
  const script = ({ model }) => (model === 'scripted-a' ? { fault: { status: 401 } } : {});
  const { models } = await openMocked(`${ID}-a,${ID}-b`, script);
  const kinds = [];
  for (const model of models.list) kinds.push((await model.start(OPENING, () => {}).next([])).kind);
  expect(kinds).toEqual(['gave-up', 'turn']);
});

test('tool names become legal and stay distinct, and legal ones stay as they are', () => {
  expect(legalNames(['a.b', 'a_b', 'a/b', '2fa', '', '__proto__'])).toEqual([
    'a_b_2',
    'a_b',
    'a_b_3',
    '_2fa',
    '_',
    '__proto__',
  ]);
  const name = fc
    .array(fc.constantFrom('a', '.', '_', '2', '😀', 'x'.repeat(63)), { maxLength: 3 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(name, { size: 'medium' }), (names) => {
      const legal = legalNames(names);
      expect(new Set(legal).size).toBe(names.length);
      for (const [index, mapped] of legal.entries()) {
        expect(mapped).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
        if (names.includes(mapped)) expect(index).toBe(names.indexOf(mapped));
      }
    }),
  );
});
