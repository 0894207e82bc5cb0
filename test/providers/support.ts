import { onTestFinished, vi } from 'vitest';
import { openModels } from '../../server/src/agent/models.ts';
import { workspace } from '../support/cli.ts';
import { MOCK_KEYS, startMockProvider } from '../support/mock-provider.ts';

export const PROVIDERS = ['anthropic', 'openai', 'google', 'qwen', 'openai-compatible'];

export const TOOLS = [
  { name: 'find', description: 'Finds issues.', inputSchema: { type: 'object', properties: {} } },
  {
    name: 'issues.close',
    description: 'Closes one.',
    inputSchema: {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      type: 'object',
      properties: { id: { $ref: '#/$defs/id' } },
      $defs: { id: { type: ['string', 'null'], const: 'A-7' } },
    },
  },
];
export const OPENING = { system: 'Be brief.', request: 'Close the bug', tools: TOOLS };

const VARIABLES = [
  ...Object.keys(MOCK_KEYS),
  ...Object.keys(MOCK_KEYS).map((name) => name.replace('API_KEY', 'BASE_URL')),
  'GOOGLE_GEMINI_BASE_URL',
  'QWEN_CHAT_COMPLETIONS_URL',
  'EVAL_MODELS',
];

/** Opens models with only `env` of the providers' variables set. */
export async function open(specs, { env = {}, files = {}, stored = {}, host = {}, ...options } = {}) {
  for (const name of new Set([...VARIABLES, ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  const secrets = [];
  const cancellation = new AbortController();
  const context = {
    host: { readSecret: async ({ key }) => stored[key], ...host },
    signal: cancellation.signal,
    keepSecret: (secret) => secrets.push(secret),
    redact: (value) => value,
  };
  const settings = { root: workspace(files), config: {}, retryWaitMs: 1, ...options };
  const models = await openModels(specs, settings, context);
  const [model] = models.list;
  const faults = [];
  const start = (opening = OPENING) => model.start(opening, (fault) => faults.push(fault));
  const ask = (opening?) => start(opening).next([]);
  return { models, model, start, ask, faults, secrets, cancellation };
}

export async function mockProvider(script) {
  const mock = await startMockProvider(script);
  onTestFinished(mock.close);
  return mock;
}

/** One model, with `script` behind it. */
export async function openMocked(id, script, { env = {}, ...options } = {}) {
  const mock = await mockProvider(script);
  return { mock, ...(await open([id], { env: { ...mock.env, ...env }, ...options })) };
}

/** These moves in order, and then an answer. */
export function inOrder(...moves) {
  return () => moves.shift() ?? { text: 'Done.' };
}

export const times = (length, make) => Promise.all(Array.from({ length }, () => make()));
