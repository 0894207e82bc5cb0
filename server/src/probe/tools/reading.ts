import { isObject, member, parsed, valueAt, type Json, type JsonObject } from '../../formats/json.ts';
import { exceedsDepth } from '../../formats/limits.ts';
import { wordsOf } from '../../lint/text/words.ts';
import type { Reply } from '../../mcp/frame.ts';

/** A tool's reply as a model would take it. */
export interface Reading {
  /** Sent as an error, of either sort. */
  flagged: boolean;
  /** Its words report a failure, whether or not it is flagged. */
  readsAsError: boolean;
  /** The text blocks, or a protocol error's message and data. */
  text: string;
  /** The structured content, or else the text if that is JSON. */
  data?: Json;
  /** What the server depends on has turned it away. */
  backendRefusal?: 401 | 429;
}

const OPENING = 400;
const ERROR_OPENING =
  /^\W{0,6}(?:(?:\w{0,30}[ .]?(?:error|exception)|fatal|failed|failure)(?: \w+ing\b[^:\n]{0,80}| \(?-?\d{3,5}\)?| in \w+)?\W{0,2}[:!]|(?:failed|unable) to |(?:could not|couldn't) |an? (?:\w+ )?error (?:has )?occurred|something went wrong|traceback \(most|internal server error|invalid (?:argument|param|input))/i;
const FOREIGN_ERROR_OPENING =
  /^\P{L}{0,6}(?:fehler|erreur|errore|erro|fout|błąd|hata|ошибка|错误|錯誤|エラー|오류) ?[:：!]/iu;
/** What a library or a proxy says, passed on as it came. */
const RELAYED_ERROR =
  /^\W{0,6}(?:(?:connect|read|getaddrinfo) E[A-Z_]{4,}\b|E(?:NOENT|ACCES|PERM|CONNREFUSED|TIMEDOUT): |\[Errno -?\d+\] |dial tcp |request failed with status|fetch failed$|socket hang up$|(?:client|server) error '[45]\d\d )|^\s*<(?:!doctype )?html[^]{0,200}<title>\s*[45]\d\d [a-z]/i;
const opensAsError = (text: string): boolean =>
  [ERROR_OPENING, FOREIGN_ERROR_OPENING, RELAYED_ERROR].some((pattern) =>
    pattern.test(text.slice(0, OPENING)),
  );
/** A tool with such a name, or asked for such a value, may well return the text of an error. */
const QUOTES_ERRORS = /\b(?:logs?|errors?|exceptions?|crash(?:es)?|failed|failures?|file|echo)\b/;

const status = (code: number): string =>
  `(?:status|code|http|error|returned|responded|failed|with)\\W{0,12}${code}\\b|^\\W*${code}\\b`;
const UNAUTHORIZED = new RegExp(
  `${status(401)}|unauthori[sz]ed\\b(?! (?:path|access to))|bad credentials|authentication (?:failed|required)|(?:invalid|expired|missing|incorrect) (?:api.?key|(?:access|auth\\w*) token|credentials)`,
  'i',
);
const RATE_LIMITED = new RegExp(
  `${status(429)}|too many requests|rate.?limit(?:ed| exceeded| reached)|quota exceeded`,
  'i',
);

export function readReply(tool: string, reply: Reply, args: JsonObject = {}): Reading | undefined {
  const refusedByHttp = reply.status === 401 || reply.status === 429 ? reply.status : undefined;
  if (reply.kind === 'lost') {
    return refusedByHttp && { flagged: true, readsAsError: true, text: '', backendRefusal: refusedByHttp };
  }
  if (reply.kind === 'result' && member(reply.result, 'resultType') === 'input_required') {
    return {
      flagged: true,
      readsAsError: true,
      text: 'It waits for something that only a real host can give.',
    };
  }
  const text =
    reply.kind === 'error' ? errorText(reply.message, member(reply.error, 'data')) : blockText(reply.result);
  const data =
    reply.kind === 'result' ? (member(reply.result, 'structuredContent') ?? documentIn(text)) : undefined;
  const flagged = reply.kind === 'error' || Boolean(member(reply.result, 'isError'));
  const opening = text.slice(0, OPENING);
  const readsAsError =
    flagged || misspeltFlag(reply) !== undefined || wordsReportFailure(tool, args, text, data);

  return {
    flagged,
    readsAsError,
    text,
    data,
    backendRefusal: readsAsError ? (refusedByHttp ?? refusalIn(opening)) : undefined,
  };
}

/** The member that was meant as `isError`, and that no host reads. */
export function misspeltFlag(reply: Reply): string | undefined {
  const result = reply.kind === 'result' && isObject(reply.result) ? reply.result : {};
  return Object.keys(result).find(
    (key) => key !== 'isError' && /^(?:is[_-]?)?error$/i.test(key) && result[key] === true,
  );
}

/** Whether a result with no error flag reports a failure all the same. */
export function wordsReportFailure(
  tool: string,
  args: JsonObject,
  text: string,
  data: Json | undefined = /"(?:errors?|isError|message|reason|detail|msg)"/.test(text)
    ? documentIn(text)
    : undefined,
): boolean {
  if (!reportsFailure(data) && !opensAsError(text)) return false;
  const asked = [tool, ...Object.values(args).map((value) => asText(value).slice(0, OPENING))];
  return !QUOTES_ERRORS.test(wordsOf(asked.join(' ')).join(' '));
}

function refusalIn(text: string): Reading['backendRefusal'] {
  // The values of an enum may be any words.
  if (/\bone of\b|validation error/i.test(text)) return undefined;
  return UNAUTHORIZED.test(text) ? 401 : RATE_LIMITED.test(text) ? 429 : undefined;
}

/** For a call that we know to be wrong, where a complaint in any words is a report of failure. */
export function complains({ readsAsError, text, data }: Reading): boolean {
  if (readsAsError || reportsFailure(data) || opensAsError(text)) return true;
  return (
    text.length < OPENING &&
    /\b(?:is required|required (?:arg|param|field)|must be|missing|invalid|expected)/i.test(text)
  );
}

function errorText(message: string, data: Json | undefined): string {
  if (data === undefined || data === null) return message;
  const parts = isObject(data)
    ? Object.entries(data).map(([key, part]) => `${key}: ${asText(part)}`)
    : [asText(data)];
  return [message, ...parts].join('\n');
}

const asText = (value: Json | undefined): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

function blockText(result: Json): string {
  const content = member(result, 'content');
  return (Array.isArray(content) ? content : [])
    .map((block) => member(block, 'text') ?? valueAt(block, ['resource', 'text']))
    .filter((text) => typeof text === 'string')
    .join('\n');
}

/** A record of a failed job has an error too, among many other members. */
function reportsFailure(data: Json | undefined): boolean {
  if (!isObject(data) || Object.keys(data).length > 4 || 'id' in data) return false;
  const { error, success, ok, status: state, isError } = data;
  const message = data.message ?? data.reason ?? data.detail ?? data.msg;
  const code = data.statusCode ?? data.status_code ?? state;
  const isHttpFailure = typeof code === 'number' && code >= 400 && code < 600;
  // GraphQL's form. A validator's list of errors comes with no "data".
  const hasOnlyErrors = data.data === null && Array.isArray(data.errors) && data.errors.length > 0;
  return (
    Boolean(error) ||
    hasOnlyErrors ||
    (isHttpFailure && message !== undefined && !('url' in data)) ||
    isError === true ||
    (message !== undefined &&
      (success === false || ok === false || /^(?:error|fail(?:ed|ure)?)$/i.test(String(state))))
  );
}

/** The longest list in a result, at its top or one member down. */
export function itemsOf({ data }: Reading): Json[] | undefined {
  const lists = [data, ...(isObject(data) ? Object.values(data) : [])].filter((each) => Array.isArray(each));
  return lists.sort((a, b) => b.length - a.length)[0];
}

function documentIn(text: string): Json | undefined {
  const value = /^\s*[[{]/.test(text) ? parsed(text) : undefined;
  return exceedsDepth(value) ? undefined : value;
}
