import { blocksText } from '../agent/result.ts';
import { isObject, member, parsed, type Json, type JsonObject } from '../formats/json.ts';
import { exceedsDepth } from '../formats/limits.ts';
import type { Usage } from '../formats/trial.ts';
import { wordsReportFailure } from '../probe/tools/reading.ts';
import type { Answer, Call } from './episode.ts';

/** Providers' ids are random and at least this long. Others, such as "call_1" or "functions.find_issues:0", recur. */
const UNIQUE_ID_LENGTH = 20;
const LOOKS_RANDOM = /[a-z]\d|\d[a-z]/i;
const TEXT_PARTS = new Set<Json | undefined>(['text', 'input_text', 'output_text']);
const OTHER_PARTS = new Set<Json | undefined>(['image', 'input_image', 'audio', 'resource', 'resource_link']);
const MAY_BE_WRAPPED = /"(?:isError|is_error|structuredContent)"|"type": ?"(?:input_)?text"/;

export const stringOf = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const idOf = (value: Json | undefined): string | undefined =>
  typeof value === 'number' ? String(value) : stringOf(value);

export const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

export const objectsOf = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? value.filter(isObject) : [];

export const uniqueKey = (id: string | undefined): string | undefined =>
  id !== undefined && id.length >= UNIQUE_ID_LENGTH && LOOKS_RANDOM.test(id) && !id.includes(':')
    ? id
    : undefined;

/** The words of a message, whether it is a string or a list of parts. */
export function wordsIn(content: Json | undefined): string {
  if (typeof content === 'string') return content;
  return objectsOf(content)
    .filter(({ type }) => TEXT_PARTS.has(type))
    .map((part) => stringOf(part.text ?? part.content) ?? '')
    .join('\n');
}

export function usageOf(
  input: Json | undefined,
  output: Json | undefined,
  cacheRead?: Json,
  cacheWrite?: Json,
): Usage | undefined {
  const usage = {
    input: amountOf(input),
    output: amountOf(output),
    cache_read: amountOf(cacheRead),
    cache_write: amountOf(cacheWrite),
  };
  return usage.input + usage.output > 0 ? usage : undefined;
}

export function amountOf(value: Json | undefined): number {
  const amount = typeof value === 'object' ? 0 : Math.round(Number(value));
  return Number.isSafeInteger(amount) && amount > 0 ? amount : 0;
}

export function setArguments(call: Call, given: Json | undefined): void {
  if (given === undefined || given === null) return;
  const value = typeof given !== 'string' ? given : given.trim() === '' ? {} : parsed(given);
  if (exceedsDepth(value)) call.unparsable = '[nested too deeply]';
  else if (isObject(value)) call.arguments = value;
  else call.unparsable = typeof given === 'string' ? given : JSON.stringify(given);
}

const isPart = (value: Json | undefined): boolean =>
  isObject(value) &&
  (TEXT_PARTS.has(value.type) ? typeof value.text === 'string' : OTHER_PARTS.has(value.type));

/** Agents hand on a result as text, as content blocks or as MCP's whole result, and any of them as JSON text. */
function unwrapped(content: Json): Pick<Answer, 'text' | 'structured'> & { isError?: boolean } {
  if (typeof content === 'string') {
    const value = MAY_BE_WRAPPED.test(content) ? parsed(content) : undefined;
    return value !== undefined && isWrapped(value) ? unwrapped(value) : { text: content };
  }
  const isMcp = isWrapped(content);
  if (isMcp && (Array.isArray(content) || isPart(content))) return { text: blocksText(content) };
  if (exceedsDepth(content)) return { text: '[nested too deeply]' };
  if (!isMcp) return { text: JSON.stringify(content) };
  const inner = member(content, 'structuredContent');
  const structured = isObject(inner) ? inner : undefined;
  const text = blocksText(member(content, 'content')) || (structured ? JSON.stringify(structured) : '');
  const flag = member(content, 'isError') ?? member(content, 'is_error');
  return { text, structured, isError: typeof flag === 'boolean' ? flag : undefined };
}

const RESULT_MEMBER = /^(?:content|is_?error|structured_?content|_?meta|result_?type)$/i;

function isWrapped(value: Json): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every(isPart);
  if (!isObject(value)) return false;
  if (isPart(value)) return typeof value.text === 'string';
  const { content = value.structuredContent && [] } = value;
  return (
    Array.isArray(content) &&
    content.every(isPart) &&
    Object.keys(value).every((key) => RESULT_MEMBER.test(key))
  );
}

/** `flag` is the transcript's word on whether the call failed, if it has one. */
export function answerOf(call: Call, content: Json | undefined, flag: boolean | undefined): Answer {
  if (content === undefined) return { outcome: flag === undefined ? 'unknown' : flag ? 'error' : 'ok' };
  const { text = '', structured, isError } = unwrapped(content);
  const stated = flag || (isError ?? flag);
  const failed = stated ?? wordsReportFailure(call.tool, call.arguments ?? {}, text);
  return {
    text,
    structured,
    outcome: failed ? 'error' : 'ok',
    isInferred: stated === undefined,
    size: text.length,
  };
}
