import { describe, expect, test } from 'vitest';
import { MOCK_KEYS } from '../support/mock-provider.ts';
import { inOrder, mockProvider, OPENING, openMocked, PROVIDERS, times, TOOLS } from './support.ts';

// Each provider's real SDK, against the loopback mock.

const REPLAYED = {
  anthropic: (answer, next) => [answer.content, next.messages[1].content],
  responses: (answer, next) => [answer.output, next.input.slice(1, -2)],
  chat: (answer, next) => [answer.choices[0].message, next.messages[2]],
  gemini: (answer, next) => [answer.candidates[0].content, next.contents[1]],
};
const TWO_CALLS = {
  text: 'On it.',
  calls: [{ name: 'find' }, { name: 'issues_close', arguments: { id: 'A-7' } }],
};

describe.each(PROVIDERS)('%s', (provider) => {
  const id = `${provider}:scripted`;
  const key = MOCK_KEYS[`${provider.toUpperCase().replace('-', '_')}_API_KEY`];

  test('makes parallel calls, and gets its turn back as it sent it', async () => {
    const { start, mock, model } = await openMocked(id, inOrder(TWO_CALLS));
    const conversation = start();
    const { turn, calls } = await conversation.next([]);
    expect(turn).toMatchObject({ text: 'On it.', stop: 'calls', model_id: 'scripted', cost_usd: null });
    expect(calls).toMatchObject([
      { tool: 'find', arguments: {} },
      { tool: 'issues.close', arguments: { id: 'A-7' } },
    ]);
    const last = await conversation.next([
      { id: calls[0].id, text: 'none', isError: false },
      { id: calls[1].id, text: 'denied', isError: true },
    ]);
    expect(last).toMatchObject({ turn: { text: 'Done.', stop: 'answer' }, calls: [] });
    expect(model.scripted).toBe(true);

    const [first, second] = mock.requests;
    expect(first).toMatchObject({ system: OPENING.system, request: OPENING.request });
    expect(first.tools).toEqual([TOOLS[0], { ...TOOLS[1], name: 'issues_close' }]);
    expect(second.turns[0].results).toEqual([
      { id: 'call_1_0', text: 'none', isError: false },
      { id: 'call_1_1', text: 'denied', isError: true },
    ]);
    const [received, replayed] = REPLAYED[first.dialect](first.answer, second.body);
    expect(JSON.stringify(replayed)).toContain('signed-1');
    expect(replayed).toEqual(received);
  });

  test('counts cached tokens as input, and sends the output limit', async () => {
    const usage = { input: 900, output: 30, cache_read: 700 };
    const config = { models: { [id]: { max_output_tokens: 777 } } };
    const { ask, mock } = await openMocked(id, () => ({ usage }), { config });
    expect((await ask()).turn.usage).toEqual({ ...usage, cache_write: 0 });
    expect(JSON.stringify(mock.requests[0].body)).toMatch(/"max\w*tokens":777/i);
  });

  test('reports malformed arguments, unmended', async () => {
    const { ask } = await openMocked(id, () => ({ calls: [{ name: 'find', arguments: '{"id": ' }] }));
    const unparsable = provider === 'google' ? 'MALFORMED_FUNCTION_CALL' : '{"id": ';
    expect((await ask()).calls).toMatchObject([{ arguments: {}, unparsable }]);
  });

  test.each(['length', 'refusal'])('tells a turn that ends by %s', async (cut) => {
    const { ask } = await openMocked(id, () => ({ text: 'I', cut }));
    expect((await ask()).turn.stop).toBe(cut);
  });

  test('estimates the usage that the endpoint leaves out', async () => {
    const { usage } = (await (await openMocked(id, () => ({ text: 'Hi', usage: null }))).ask()).turn;
    expect(usage.estimated).toBe(true);
    expect(usage.input).toBeGreaterThan(50);
  });

  test('stops all trials at a 401, and does not repeat the key', async () => {
    const fault = { status: 401, message: `Incorrect API key provided: ${key}.` };
    const { ask, mock, faults } = await openMocked(id, () => ({ fault }), { concurrency: 2 });
    const answers = await times(10, ask);
    expect(answers.map(({ kind, fault }) => `${kind} ${fault.kind}`)).toEqual(Array(10).fill('gave-up auth'));
    expect(mock.requests.length).toBeLessThanOrEqual(3);
    expect(faults).toHaveLength(10);
    expect(faults[0].message).toBe(`${mock.url} answered 401: Incorrect API key provided: [secret].`);
  });

  test('retries a 429, a 503 and a cut connection, and records each', async () => {
    const script = inOrder({ fault: { status: 429 } }, { fault: { status: 503 } }, { fault: 'cut' });
    const { ask, mock, faults } = await openMocked(id, script);
    expect((await ask()).turn.text).toBe('Done.');
    expect(faults.map(({ kind, status, retried }) => [kind, status, retried])).toEqual([
      ['rate-limit', 429, true],
      ['outage', 503, true],
      ['outage', undefined, true],
    ]);
    expect(mock.requests.map(({ body }) => body)).toEqual(Array(4).fill(mock.requests[0].body));
  });

  test('adds no retries of its own', async () => {
    const { ask, mock } = await openMocked(id, () => ({ fault: { status: 500 } }), { retries: 1 });
    expect(await ask()).toMatchObject({ kind: 'gave-up', fault: { kind: 'outage', retried: false } });
    expect(mock.requests).toHaveLength(2);
  });

  test.each(['<html>Sign in</html>', {}, 'null'])('takes a 200 with %j for an outage', async (body) => {
    const { ask } = await openMocked(id, () => ({ fault: { status: 200, body } }), { retries: 0 });
    expect(await ask()).toMatchObject({ kind: 'gave-up', fault: { kind: 'outage' } });
  });

  test('sends its own key, and nothing else of the environment', async () => {
    const stray = ['OPENAI_ORG_ID', 'OPENAI_PROJECT_ID', 'OPENAI_ADMIN_KEY', 'ANTHROPIC_AUTH_TOKEN'];
    const env = {
      ...Object.fromEntries(
        [...stray, 'GEMINI_API_KEY', 'GOOGLE_CLOUD_PROJECT'].map((name) => [name, 'stray']),
      ),
      OPENAI_CUSTOM_HEADERS: 'Authorization: stray\nX-Gateway: stray',
      ANTHROPIC_CUSTOM_HEADERS: 'Authorization: stray\nX-Gateway: stray',
      GOOGLE_GENAI_USE_VERTEXAI: 'true',
    };
    const { ask, mock, secrets } = await openMocked(id, inOrder(), { env });
    await ask();
    expect(JSON.stringify(mock.requests).match(/stray|mock-[\w-]+/g)).toEqual([key]);
    expect(secrets).toEqual([key]);
  });

  test('follows no redirect', async () => {
    const other = await mockProvider(inOrder());
    const headers = { location: `${other.url}/v1/chat/completions` };
    const { ask } = await openMocked(id, () => ({ fault: { status: 307, headers } }));
    expect((await ask()).fault).toMatchObject({ kind: 'bad-request', status: 307 });
    expect(other.load.peak).toBe(0);
  });

  test('a cancel ends the requests under way and those that wait', async () => {
    const script = () => (cancellation.abort(new Error('Cancelled')), { delayMs: 600_000 });
    const { ask, cancellation, faults } = await openMocked(id, script, { concurrency: 1 });
    expect(await times(3, () => ask().catch(({ message }) => message))).toEqual(Array(3).fill('Cancelled'));
    expect(faults).toEqual([]);
  });
});

test('Anthropic caches the tools, and a call that was cut off is not made', async () => {
  const { ask, mock } = await openMocked('anthropic:scripted', () => ({ ...TWO_CALLS, cut: 'length' }));
  expect((await ask()).calls.map(({ unparsable }) => unparsable)).toEqual([undefined, '{"id":"A-7"}…']);
  expect(mock.requests[0].body.tools.map((tool) => tool.cache_control?.type)).toEqual([
    undefined,
    'ephemeral',
  ]);
});

test('OpenAI neither rewrites the schemas nor stores the conversation', async () => {
  const { ask, mock } = await openMocked('openai:scripted', inOrder());
  await ask();
  expect(mock.requests[0].body).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    tools: [{ strict: false }, { strict: false }],
  });
});

test.each([
  ['qwen', 'enable_thinking', 'The value of the enable_thinking parameter is restricted to True.'],
  [
    'openai-compatible',
    'max_tokens',
    "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
  ],
  ['openai', 'include', 'Encrypted content is not supported with this model.'],
])('%s asks again without %s where that is refused', async (provider, field, message) => {
  const script = ({ body }) => (field in body ? { fault: { status: 400, message } } : { text: 'Hi' });
  const { ask, faults } = await openMocked(`${provider}:scripted`, script, { retries: 0 });
  expect(await times(2, ask)).toMatchObject([{ kind: 'turn' }, { kind: 'turn' }]);
  await ask();
  expect(faults).toMatchObject([{ retried: true }, { retried: true }]);

  const stubborn = await openMocked(`${provider}:scripted`, () => ({ fault: { status: 400, message } }));
  expect((await stubborn.ask()).kind).toBe('gave-up');
  expect(stubborn.mock.requests).toHaveLength(2);
});

test('a compatible endpoint may leave out ids, and give arguments in any form', async () => {
  const given = [{ id: 'A-7' }, '', undefined, '[1]', '{"__proto__":1}'];
  const tool_calls = given.map((value) => ({ function: { name: 'find', arguments: value } }));
  const body = { choices: [{ message: { role: 'assistant', tool_calls }, finish_reason: 'stop' }] };
  const { start, mock } = await openMocked(
    'openai-compatible:scripted',
    inOrder({ fault: { status: 200, body } }),
  );
  const conversation = start();
  const { calls, turn } = await conversation.next([]);
  expect(turn.stop).toBe('calls');
  expect(calls.map((call) => call.unparsable ?? JSON.stringify(call.arguments))).toEqual([
    '{"id":"A-7"}',
    '{}',
    '{}',
    '[1]',
    '{"__proto__":1}',
  ]);
  await conversation.next(calls.map(({ id }) => ({ id, text: 'cut \ud83d', isError: false })));
  const [replayed] = mock.requests[1].turns;
  expect(new Set(replayed.calls.map(({ id }) => id)).size).toBe(5);
  expect(replayed.results).toEqual(
    replayed.calls.map(({ id }) => ({ id, text: 'cut \ufffd', isError: false })),
  );
});
