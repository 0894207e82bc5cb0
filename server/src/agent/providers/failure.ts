import escapeRegExp from 'escape-string-regexp';
import { messageOf } from '../../formats/errors.ts';
import { parsed, valueAt } from '../../formats/json.ts';
import type { ProviderFault } from '../../formats/trial.ts';
import { clip } from '../../formats/words.ts';
import type { Endpoint, Reply } from './dialect.ts';
import { Refusal } from './http.ts';

export interface Failure extends Pick<ProviderFault, 'kind' | 'status' | 'message' | 'tool'> {
  /** How long the provider asks us to wait. */
  retryAfterMs?: number;
  /** With no status: `never` reached the endpoint, or `lost` on the way and perhaps billed. */
  delivery?: 'never' | 'lost';
}

/** The editor has no status codes. Where it names no kind, its words are all that there is to go by. */
export class EditorRefusal extends Error {
  readonly kind?: ProviderFault['kind'];

  constructor(message: string, kind?: ProviderFault['kind']) {
    super(message);
    this.kind = kind;
  }
}

const NO_CONNECTION =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|ERR_SSL|bad port/;
// Google answers a bad key with 400. An empty account is 429 at OpenAI, and 400 at Anthropic and Qwen.
const NO_ACCESS = /API_KEY_INVALID|API key not valid|insufficient_quota|credit balance is too low|Arrearage/;
const NO_MODEL = /model_not_found|(invalid|unknown) model|not a valid model|model not (exist|found)/i;
// Gemini's path also holds tools[0], which is the whole list.
const TOOL_INDEX = [/function_?declarations\[(\d+)\]/i, /\btools[.[](\d+)\]?\./];
const TOOL_NAME = /\b(?:function|tool)(?: name)?:? ['"`]([\w-]+)['"`]|`([\w-]+)` function/gi;
// llama.cpp's words, which come with 400 or 500.
const NO_GRAMMAR = /schema conversion failed|failed to parse (tools|grammar)|unable to generate parser/i;

// The words of llama.cpp, Ollama and Groq.
const GARBLED_CALL =
  /failed to parse input at pos|error parsing tool call|tool_use_failed|tool call validation/i;

/** Some endpoints answer with an error where their model garbled a call. That is a turn, and no outage. */
export function garbledTurnIn(error: unknown): Reply {
  const refusal = causesOf(error).find((cause) => cause instanceof Refusal);
  if (!refusal || !GARBLED_CALL.test(refusal.body)) throw error;
  return { text: '', calls: [{ id: '', tool: '', arguments: {}, unparsable: wordsOf(refusal.body).words }] };
}

/** What a failed request means. `tools` are the names that it declared, in order. */
export function failureOf(error: unknown, endpoint: Endpoint, tools: readonly string[]): Failure {
  if (error instanceof EditorRefusal) return editorFailure(error, tools);
  const causes = causesOf(error);
  const refusal = causes.find((cause) => cause instanceof Refusal);
  const { origin } = new URL(endpoint.baseUrl);
  const shown = (text: string): string =>
    clip((endpoint.key ? withoutKey(text, endpoint.key) : text).replace(/\s+/g, ' ').trim(), 600);
  if (!refusal) {
    const root = causes.at(-1) as NodeJS.ErrnoException | undefined;
    const cause = messageOf(root) || root?.code;
    return NO_CONNECTION.test(`${root?.code} ${cause}`)
      ? { kind: 'outage', delivery: 'never', message: shown(`Cannot reach ${origin}: ${cause}`) }
      : { kind: 'outage', delivery: 'lost', message: shown(`The request to ${origin} failed: ${cause}`) };
  }
  const { words, param } = wordsOf(refusal.body);
  return {
    ...meaningOf(refusal, `${param} ${words}`, tools),
    status: refusal.status,
    message: shown(`${origin} answered ${refusal.status}${words && `: ${words}`}`),
    retryAfterMs: retryAfterOf(refusal),
  };
}

function editorFailure({ kind, message: words }: EditorRefusal, tools: readonly string[]): Failure {
  const message = clip(words.replace(/\s+/g, ' ').trim(), 600);
  if (kind) return { kind, message };
  const tool = toolNamedIn(words, tools);
  if (tool !== undefined) return { kind: 'schema-rejected', tool, message };
  return { kind: /rate.?limit|too many requests/i.test(words) ? 'rate-limit' : 'outage', message };
}

function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];
}

/** Endpoints quote the key that they refuse. A short one is masked only as a word of its own. */
function withoutKey(text: string, key: string): string {
  const literal = escapeRegExp(key);
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w-])`, 'g'), '[secret]');
}

function wordsOf(body: string): { words: string; param: string } {
  const value = parsed(body);
  if (value === undefined) return { words: body, param: '' };
  const error = Array.isArray(value) ? value[0] : value;
  const textAt = (...paths: string[][]): string | undefined =>
    paths.map((path) => valueAt(error, path)).find((value) => typeof value === 'string');
  return {
    words: textAt(['error', 'message'], ['error'], ['message'], ['detail']) ?? body,
    param: textAt(['error', 'param']) ?? '',
  };
}

function meaningOf(
  { status, body }: Refusal,
  words: string,
  tools: readonly string[],
): Pick<Failure, 'kind' | 'tool'> {
  if ([401, 402, 403].includes(status) || NO_ACCESS.test(body)) return { kind: 'auth' };
  if (status === 429) return { kind: 'rate-limit' };
  const isPassing = status >= 500 || status === 408 || status === 409;
  if (isPassing && !NO_GRAMMAR.test(words)) return { kind: 'outage' };
  if (status === 404 || NO_MODEL.test(body)) return { kind: 'unknown-model' };
  const tool = toolNamedIn(words, tools);
  if (tool !== undefined) return { kind: 'schema-rejected', tool };
  if (!NO_GRAMMAR.test(words) && !/\bschema\b/i.test(words)) return { kind: 'bad-request' };
  return { kind: 'schema-rejected', tool: tools.length === 1 ? tools[0] : undefined };
}

function toolNamedIn(words: string, tools: readonly string[]): string | undefined {
  const index = TOOL_INDEX.map((pattern) => pattern.exec(words)?.[1]).find((digits) => digits);
  if (index) return tools[Number(index)];
  if (!/schema|parameters/i.test(words)) return undefined;
  return [...words.matchAll(TOOL_NAME)]
    .map(([, after, before]) => after ?? before!)
    .find((name) => tools.includes(name));
}

function retryAfterOf({ headers, body }: Refusal): number | undefined {
  const after = headers.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? '';
  const readings = [
    Number(headers.get('retry-after-ms') ?? NaN),
    Number(after || NaN) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const ms = readings.find((reading) => !Number.isNaN(reading));
  return ms === undefined ? undefined : Math.max(0, ms);
}
