import { isObject } from '../../formats/json.ts';
import { clip } from '../../formats/words.ts';

/** Node's fetch waits no longer for an answer. */
export const TIMEOUT_MS = 300_000;

/** What the Anthropic and OpenAI clients share. Retries are ours, and their log would show payloads. */
export const CLIENT_OPTIONS = { maxRetries: 0, timeout: TIMEOUT_MS, logLevel: 'off' } as const;

const KEPT_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/** An answer that is an error, in one shape for all SDKs: each drops a different part of it. */
export class Refusal extends Error {
  readonly status: number;
  readonly body: string;
  readonly headers: Headers;

  constructor(status: number, body: string, headers: Headers = new Headers()) {
    super(`HTTP ${status}`);
    this.status = status;
    this.body = body;
    this.headers = headers;
  }
}

/**
 * The SDKs add headers from the environment, some with no option against it. Through this, only the
 * protocol's headers and the given ones leave, and a redirect takes them nowhere else.
 */
export function fetchWith(credentials: Record<string, string>): typeof fetch {
  return async (url, init) => {
    const kept = [...new Headers(init?.headers)].filter(([name]) => KEPT_HEADERS.includes(name));
    const headers = { ...Object.fromEntries(kept), ...credentials };
    const response = await fetch(url, { ...init, headers, redirect: 'manual' });
    if (!response.ok) throw new Refusal(response.status, await response.text(), response.headers);
    return response;
  };
}

export function bearerFetch(key: string | undefined): typeof fetch {
  return fetchWith(key === undefined ? {} : { authorization: `Bearer ${key}` });
}

/** For a 200 that holds no turn. Gateways send their upstream's errors so. */
export function noTurnIn(answer: unknown): Error {
  const code = isObject(answer) && isObject(answer.error) ? answer.error.code : undefined;
  const text = JSON.stringify(answer ?? null);
  if (typeof code === 'number' && code >= 400) return new Refusal(code, text);
  return new Error(`its answer is no model turn: ${clip(text, 300)}`);
}
