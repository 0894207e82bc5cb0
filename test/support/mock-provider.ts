import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { DIALECTS } from './mock-dialects.ts';

/** A request, the same in every dialect. */
export interface Seen {
  dialect: keyof typeof DIALECTS;
  model: string;
  system: string;
  request: string;
  tools: { name: string; description?: string; inputSchema: unknown }[];
  /** The model's earlier turns, each with the results that it was given. */
  turns: {
    text: string;
    calls: { id: string; name: string; arguments: unknown }[];
    results: { id: string; text: string; isError: boolean }[];
  }[];
  /** As they were on the wire. `answer` is there once it is sent. */
  headers: Record<string, string>;
  body: unknown;
  answer?: unknown;
}

/** What the scripted model does next. */
export interface Move {
  text?: string;
  /** Arguments that are a string go out as they are, so they can be malformed. */
  calls?: { name: string; arguments?: unknown; id?: string }[];
  cut?: 'length' | 'refusal';
  /** By default a token for four bytes. null leaves it out. */
  usage?: { input: number; output: number; cache_read?: number; cache_write?: number } | null;
  /** `cut` drops the connection halfway through the answer. A `body` is sent as it is, with any status. */
  fault?: 'cut' | { status: number; message?: string; body?: unknown; headers?: Record<string, string> };
  delayMs?: number;
}

export type Script = (seen: Seen) => Move | Promise<Move>;

export const MOCK_KEYS = {
  ANTHROPIC_API_KEY: 'mock-anthropic-key-0001',
  OPENAI_API_KEY: 'mock-openai-key-0002',
  GOOGLE_API_KEY: 'mock-google-key-0003',
  QWEN_API_KEY: 'mock-qwen-key-0004',
  OPENAI_COMPATIBLE_API_KEY: 'mock-compatible-key-0005',
};

/**
 * A loopback server that plays `script` in every provider's dialect. `env` points all providers at it.
 * Name its model `scripted…`, so that traces say what it is. Call `close` when done.
 */
export async function startMockProvider(script: Script) {
  const requests: Seen[] = [];
  const load = { now: 0, peak: 0 };

  async function answer(request, response) {
    const [name, dialect] = Object.entries(DIALECTS).find(([, { path }]) => path.test(request.url)) ?? [];
    if (!dialect) return response.writeHead(404).end('Not found');
    const body = await json(request);
    const seen = { dialect: name, ...dialect.read(body, request.url), headers: request.headers, body };
    const serial = requests.push(seen);
    load.peak = Math.max(load.peak, ++load.now);
    const move = await script(seen);
    if (move.delayMs) await sleep(move.delayMs, undefined, { ref: false });
    load.now--;

    const { fault } = move;
    const headers = { 'content-type': 'application/json', ...fault?.headers };
    if (fault === 'cut') return response.writeHead(200, headers).write('{"id":', () => response.destroy());
    seen.answer = fault
      ? (fault.body ?? dialect.error(fault.status, fault.message ?? 'A scripted fault.'))
      : dialect.write(turnOf(move, seen, serial));
    const text = typeof seen.answer === 'string' ? seen.answer : JSON.stringify(seen.answer);
    response.writeHead(fault?.status ?? 200, headers).end(text);
  }

  const server = createServer((request, response) =>
    answer(request, response).catch((error) =>
      response.writeHead(400).end(`The script threw: ${error.stack}`),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    /** How many requests are under way, and the most that ever were. */
    load,
    env: {
      ...MOCK_KEYS,
      ANTHROPIC_BASE_URL: url,
      OPENAI_BASE_URL: `${url}/v1`,
      GOOGLE_GEMINI_BASE_URL: url,
      QWEN_BASE_URL: `${url}/v1`,
      OPENAI_COMPATIBLE_BASE_URL: `${url}/v1`,
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function turnOf({ text = '', calls = [], cut, usage }: Move, { model, body }: Seen, serial: number) {
  const tokens = (value) => Math.ceil(JSON.stringify(value).length / 4);
  const counted = { input: tokens(body), output: tokens([text, calls]), cache_read: 0, cache_write: 0 };
  return {
    model,
    text,
    calls: calls.map((call, index) => ({ id: `call_${serial}_${index}`, arguments: {}, ...call })),
    cut,
    usage: usage === null ? undefined : { ...counted, ...usage },
    signature: `signed-${serial}`,
  };
}
