// How a case is made of a request and the calls that answered it.
import type { Json } from './json.ts';
import type { ToolCall, ToolResult } from './trial.ts';

const ID_WORDS = 6;

/** A call that the server refused was a slip. One that was only blocked may well be right. */
export function isSoundCall(call: ToolCall, result: ToolResult | undefined): boolean {
  return call.listed && call.role !== 'discovery' && (result?.source === 'blocked' || !result?.is_error);
}

/** Only what the request itself says can be expected: another model would word or choose the rest differently. */
export function isSaidIn(request: string, value: Json | undefined): boolean {
  const isPlain = typeof value === 'number' || (typeof value === 'string' && /^\S+$/.test(value));
  return isPlain && ` ${wordsOf(request).join(' ')} `.includes(` ${wordsOf(String(value)).join(' ')} `);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export function freshId(request: string, taken: ReadonlySet<string>): string {
  const stem = wordsOf(request).slice(0, ID_WORDS).join('-').slice(0, 60) || 'case';
  let id = stem;
  for (let serial = 2; taken.has(id); serial++) id = `${stem}-${serial}`;
  return id;
}
