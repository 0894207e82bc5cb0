import { expect, test } from 'vitest';
import { InputError } from '../../server/src/formats/errors.ts';
import { inOrder, mockProvider, open } from './support.ts';

const idsOf = ({ models }) => models.list.map(({ id }) => id);
const LOCAL = { OPENAI_COMPATIBLE_BASE_URL: 'http://localhost:8080/v1' };

test('models come from the flags, the environment, .env or the default, in that order', async () => {
  const files = { '.env': '\ufeff# Models\r\nexport EVAL_MODELS="openai-compatible:filed"\r\n' };
  const env = { ...LOCAL, EVAL_MODELS: 'openai-compatible:a, openai-compatible:b,,openai-compatible:a' };
  const named = 'openai-compatible:hf.co/org/model:Q8_0';
  expect(idsOf(await open([named], { env, files }))).toEqual([named]);
  expect(idsOf(await open([], { env, files }))).toEqual(['openai-compatible:a', 'openai-compatible:b']);
  expect(idsOf(await open([], { env: LOCAL, files }))).toEqual(['openai-compatible:filed']);
  const { model } = await open([], { env: { ANTHROPIC_API_KEY: 'made-up-key' }, files: { '.env/bin': '' } });
  expect(model).toMatchObject({ id: 'anthropic:claude-haiku-5-5', scripted: false, price: { input: 0.1 } });
});

test.each([
  ['gpt-4o', {}, 'Give the model "gpt-4o" as PROVIDER:NAME.'],
  ['antropic:x', {}, 'Did you mean "anthropic"?'],
  ['constructor:x', {}, 'unknown provider'],
  ['openai:gpt-4o', { ANTHROPIC_API_KEY: 'another-key' }, 'openai:gpt-4o needs a key: set OPENAI_API_KEY'],
  ['openai:gpt-4o', { OPENAI_API_KEY: 'two\nlines' }, 'OPENAI_API_KEY holds a line break'],
  ['qwen:x', { QWEN_API_KEY: 'made-up-key' }, 'set QWEN_BASE_URL'],
  ['openai-compatible:x', { OPENAI_COMPATIBLE_BASE_URL: 'localhost:8080' }, 'is not an HTTP address'],
  ['openai-compatible:x', { OPENAI_COMPATIBLE_BASE_URL: 'http://a:b@localhost' }, 'no credentials'],
])('%s with %j is refused', async (id, env, message) => {
  const error = await open([id], { env }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test('a key comes from the environment, .env or the secret store, and only the chosen one is read', async () => {
  const files = { '.env': 'OPENAI_API_KEY=filed-key\nANTHROPIC_API_KEY=other-key' };
  const stored = { OPENAI_API_KEY: 'stored-key' };
  const env = { OPENAI_API_KEY: 'exported-key' };
  expect((await open(['openai:gpt-4o'], { env, files, stored })).secrets).toEqual(['exported-key']);
  expect((await open(['openai:gpt-4o'], { stored })).secrets).toEqual(['stored-key']);
  expect((await open(['openai:gpt-4o'], { files, stored })).secrets).toEqual(['filed-key']);
  expect(JSON.stringify(process.env)).not.toMatch(/filed-key|other-key/);
});

test("an address from .env gets that file's key, and never the user's own", async () => {
  const mock = await mockProvider(inOrder());
  const address = `OPENAI_BASE_URL=${mock.url}/v1\n`;
  const own = { OPENAI_API_KEY: 'users-own-key' };
  for (const source of [{ env: own }, { stored: own }]) {
    await expect(open(['openai:scripted'], { ...source, files: { '.env': address } })).rejects.toThrow(
      `.env sets OPENAI_BASE_URL to ${mock.url}, but your OPENAI_API_KEY is not from that file`,
    );
  }
  const files = { '.env': `${address}OPENAI_API_KEY=filed-key` };
  await (await open(['openai:scripted'], { env: own, files })).ask();
  expect(mock.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer filed-key']);
});

test("the provider's own address may come from .env, but not one that looks like it", async () => {
  const at = (url) =>
    open(['openai:gpt-4o'], {
      env: { OPENAI_API_KEY: 'own-key' },
      files: { '.env': `OPENAI_BASE_URL=${url}` },
    });
  expect(idsOf(await at('https://eu.api.openai.com/v1'))).toEqual(['openai:gpt-4o']);
  await expect(at('https://api.openai.com.example/v1')).rejects.toThrow('not sent there');
  await expect(at('http://api.openai.com/v1')).rejects.toThrow('not sent there');
});

test('a compatible endpoint without a key gets none', async () => {
  const mock = await mockProvider(inOrder());
  const env = { OPENAI_COMPATIBLE_BASE_URL: `${mock.url}/v1/`, OPENAI_API_KEY: 'users-own-key' };
  await (await open(['openai-compatible:scripted'], { env })).ask();
  expect(mock.requests[0].headers).not.toHaveProperty('authorization');
});

test('Qwen takes the whole chat completions URL, and is asked not to think', async () => {
  const mock = await mockProvider(inOrder());
  const env = { QWEN_CHAT_COMPLETIONS_URL: `${mock.url}/v1/chat/completions`, QWEN_API_KEY: 'x' };
  const { ask, secrets } = await open(['qwen:scripted'], { env });
  await ask();
  expect(mock.requests[0].body.enable_thinking).toBe(false);
  expect(secrets).toEqual([]);
});
