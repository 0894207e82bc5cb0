import { parse } from 'jsonc-parser';
import type { Evidence } from '../formats/finding.ts';
import { isObject, member, type Json } from '../formats/json.ts';

/** A tool call or its result without the envelope, which would fill the line. Any other evidence as it is. */
export function gistOf({ kind, text }: Evidence): string {
  if (kind !== 'sent' && kind !== 'received') return text;
  // Evidence is cut short, so it takes a parser that forgives.
  const message = parse(text) as Json | undefined;
  const [params, result] = [member(message, 'params'), member(message, 'result')];
  const name = member(params, 'name');
  if (member(message, 'method') === 'tools/call' && typeof name === 'string') {
    const args = member(params, 'arguments');
    return `${name} ${args === undefined ? '(no arguments)' : JSON.stringify(args)}`;
  }
  if (!isObject(result)) return text;
  const { content, isError, resultType: _type, _meta, ...rest } = result;
  const texts = Array.isArray(content) ? content.map((block) => member(block, 'text')) : [];
  if (texts.length === 0 || texts.some((each) => typeof each !== 'string')) return text;
  const others = Object.keys(rest).length > 0 ? `${JSON.stringify(rest)} ` : '';
  return `${isError === true ? 'isError ' : ''}${others}"${texts.join('" "')}"`;
}
