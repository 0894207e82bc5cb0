import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inOrder, mockProvider, open, OPENING, openMocked, PROVIDERS, times } from './support.ts';

const HAIKU = 'anthropic:claude-haiku-5-5';
const LOCAL = 'openai-compatible:scripted';
const priced = (id, price, more?) => ({ models: { [id]: { price, ...more } } });
const planOf = (model, length) => Array.from({ length }, () => ({ model, opening: OPENING, turns: 2 }));

test('a listed price covers the cache, and the dearer tier of a long request', async () => {
  const short = { usage: { input: 10_000, output: 1000, cache_read: 5000, cache_write: 4000 } };
  const long = { usage: { input: 200_000, output: 0 } };
  const { ask, models } = await openMocked(HAIKU, inOrder(short, long));
  expect((await ask()).turn.cost_usd).toBeCloseTo(0.0001 + 0.00005 + 0.0005 + 0.0005, 9);
  expect((await ask()).turn.cost_usd).toBeCloseTo(0.1, 9);
  expect(models.spent()).toEqual({ cost_usd: expect.closeTo(0.10115, 9), tokens: 211_000, cap_usd: 0.2 });
});

test('a remote model without a price is refused, with the line to add', async () => {
  const id = 'openai-compatible:gpt-4o';
  const env = { OPENAI_COMPATIBLE_BASE_URL: 'https://models.example/v1' };
  await expect(open([id], { env })).rejects.toThrow(`"models": { "${id}": { "price": { "input": `);
  const price = { input: 1, output: 2 };
  expect((await open([id], { env, config: priced(id, price) })).model.price).toEqual(price);
});

test('a run over the cap is refused with a cap that is enough', async () => {
  const config = priced(LOCAL, { input: 3, output: 15 });
  const script = ({ turns }) => (turns.length ? { text: 'Done.' } : { calls: [{ name: 'find' }] });
  const first = await openMocked(LOCAL, script, { config });
  let needed;
  try {
    first.models.estimate(planOf(first.model, 30));
  } catch ({ message }) {
    needed = Number(/--max-cost ([\d.]+),/.exec(message)[1]);
  }
  expect(needed).toBeGreaterThan(0.2);
  const { models, model, start } = await openMocked(LOCAL, script, { config, maxCost: needed });
  expect(models.estimate(planOf(model, 30)).cost_usd).toBeLessThan(needed);
  const ends = await times(30, async () => {
    const conversation = start();
    const { calls } = await conversation.next([]);
    return (await conversation.next([{ id: calls[0].id, text: 'none', isError: false }])).kind;
  });
  expect(ends).toEqual(Array(30).fill('turn'));
});

test('the default cap lets 48 trials on Haiku run 16 at a time', async () => {
  let release;
  const full = new Promise((resolve) => (release = resolve));
  const script = () => (mock.load.now === 16 && release({}), full);
  const { ask, mock, models, model } = await openMocked(HAIKU, script);
  expect(models.estimate(planOf(model, 48)).cost_usd).toBeLessThan(0.05);
  await times(48, ask);
  expect(mock.load.peak).toBe(16);
});

test('a request waits for the reservations of others', async () => {
  const config = priced(LOCAL, { input: 1, output: 30 });
  const { ask, mock } = await openMocked(LOCAL, () => ({ delayMs: 5 }), { config });
  expect((await times(5, ask)).map(({ kind }) => kind)).toEqual(Array(5).fill('turn'));
  expect(mock.load.peak).toBe(1);
});

test('a model on loopback stops short of two million tokens, unless it has a price', async () => {
  const script = () => ({ usage: { input: 600_000, output: 10 } });
  const { ask, models, model } = await openMocked(LOCAL, script);
  expect(() => models.estimate(planOf(model, 5000))).toThrow('capped at 2,000,000 tokens');
  expect([await ask(), await ask(), await ask(), await ask()].map(({ kind }) => kind).join()).toBe(
    'turn,turn,turn,cap',
  );
  const free = await openMocked(LOCAL, script, { config: priced(LOCAL, { input: 0, output: 0 }) });
  for (let turn = 0; turn < 5; turn++) expect((await free.ask()).turn.cost_usd).toBe(0);
});

test('the cap is never crossed, whatever the parallelism, faults and cache', async () => {
  const price = { input: 2, output: 10, cache_read: 0.2, cache_write: 2.5 };
  const limit = 1000;
  let fates;
  let bill;
  // The dearest endpoint there can be: a token for each byte, and a bill for every cut connection.
  const mock = await mockProvider(({ body, dialect, turns }) => {
    const fate = fates[mock.requests.length % fates.length];
    if (typeof fate === 'number') return { fault: { status: fate } };
    const { system, messages, input, contents, tools, instructions, systemInstruction } = body;
    const sent = [system, instructions, systemInstruction, messages, input, contents, tools];
    const tokens = Buffer.byteLength(JSON.stringify(sent));
    const cache_write = dialect === 'gemini' ? 0 : tokens;
    const usage = { input: tokens, output: fate === 'short' ? 1 : limit, cache_write };
    bill += (tokens * (cache_write ? price.cache_write : price.input) + usage.output * price.output) / 1e6;
    if (fate === 'cut') return { fault: 'cut' };
    return { usage: fate === 'uncounted' ? null : usage, calls: turns.length < 2 ? [{ name: 'find' }] : [] };
  });
  const endings = new Set();
  const run = fc.record({
    provider: fc.constantFrom(...PROVIDERS),
    concurrency: fc.integer({ min: 1, max: 8 }),
    maxCost: fc.integer({ min: 1, max: 30 }).map((cents) => cents / 100),
    resultLength: fc.nat(4000),
    plan: fc.array(fc.constantFrom('long', 'short', 'cut', 'uncounted', 429, 500), { minLength: 1 }),
  });
  await fc.assert(
    fc.asyncProperty(run, async ({ provider, resultLength, plan, ...options }) => {
      [fates, bill, mock.requests.length] = [plan, 0, 0];
      const id = `${provider}:scripted`;
      const config = priced(id, price, { max_output_tokens: limit });
      const { start, models } = await open([id], { env: mock.env, config, retryWaitMs: 0, ...options });
      await times(6, async () => {
        const conversation = start();
        let answer = await conversation.next([]);
        while (answer.calls?.length) {
          const text = '語'.repeat(resultLength);
          answer = await conversation.next([{ id: answer.calls[0].id, text, isError: false }]);
        }
        endings.add(answer.kind);
      });
      expect(bill).toBeLessThanOrEqual(options.maxCost);
      expect(models.spent().cost_usd).toBeLessThanOrEqual(options.maxCost);
    }),
    { numRuns: 60 },
  );
  expect([...endings]).toEqual(expect.arrayContaining(['turn', 'cap']));
});
