// String literals to values and back, for each language and style of quoting.
import type { Language, Quoting } from './model.ts';

const SIMPLE_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v' };
const ESCAPES: Record<Language, RegExp> = {
  javascript: /\\(?:u\{[\da-fA-F]+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|0|[^])/g,
  python: /\\(?:U[\da-fA-F]{8}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[0-7]{1,3}|[\nabfnrtv\\'"])/g,
  go: /\\(?:U[\da-fA-F]{8}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[0-7]{3}|[abfnrtv\\'"])/g,
};
/** What would be lost or unseen if it stood in a source file as itself. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

const isFormat = ({ prefix = '' }: Quoting): boolean => /f/i.test(prefix);

export function spansLines({ quote, tag }: Quoting): boolean {
  return !tag && (quote === '`' || quote.length === 3);
}

export function decode(body: string, language: Language, quoting: Quoting): string {
  let text = body.replace(/\r\n?/g, '\n');
  if (isFormat(quoting)) text = text.replace(/([{}])\1/g, '$1');
  if (quoting.raw) return text;
  text = text.replace(ESCAPES[language], (escape) => unescape(escape.slice(1), language));
  return quoting.tag === 'list' ? text.replaceAll('\\,', ',') : text;
}

function unescape(escape: string, language: Language): string {
  if (escape === '\n') return '';
  if (/^[0-7]/.test(escape)) return String.fromCharCode(parseInt(escape, 8));
  if (escape.length > 1) {
    return String.fromCodePoint(Math.min(parseInt(escape.replace(/^.\{?/, ''), 16), 0x10ffff));
  }
  if (escape === 'a' && language !== 'javascript') return '\x07';
  return SIMPLE_ESCAPES[escape] ?? escape;
}

/**
 * The characters that spell `value` between the quotes, or undefined if this style cannot hold it.
 * With a `lineBreak`, line breaks are written as such.
 */
export function encode(
  value: string,
  language: Language,
  quoting: Quoting,
  lineBreak?: string,
): string | undefined {
  const text = isFormat(quoting) ? value.replace(/[{}]/g, '$&$&') : value;
  if (language === 'go' && /\p{Cs}/u.test(text)) return undefined;
  const body = quoting.raw ? asRaw(text, language, quoting) : asEscaped(text, language, quoting, !!lineBreak);
  return body?.replaceAll('\n', lineBreak ?? '\n');
}

function asRaw(text: string, language: Language, quoting: Quoting): string | undefined {
  const plain = spansLines(quoting) ? text.replace(/[\n\t]/g, ' ') : text;
  const breaksOut = text.includes(quoting.quote[0]!) || (language === 'python' && text.endsWith('\\'));
  return breaksOut || plain.search(UNPRINTABLE) >= 0 ? undefined : text;
}

function asEscaped(text: string, language: Language, quoting: Quoting, keepsLines: boolean): string {
  const { quote, tag } = quoting;
  let body = (tag === 'list' ? text.replaceAll(',', '\\,') : text).replaceAll('\\', '\\\\');
  // Inside triple quotes, a quote is harmless unless it touches another.
  const closers = quote.length === 3 ? `^${quote[0]}|${quote[0]}(?=${quote[0]}|$)` : quote;
  body = body.replace(new RegExp(closers, 'g'), '\\$&');
  if (quote === '`') body = body.replace(/\$(?=\{)/g, '\\$');
  if (tag) body = body.replaceAll('`', '\\x60');
  return body.replace(UNPRINTABLE, (character) =>
    keepsLines && (character === '\n' || character === '\t') ? character : escapeOf(character, language),
  );
}

function escapeOf(character: string, language: Language): string {
  const simple = Object.keys(SIMPLE_ESCAPES).find((letter) => SIMPLE_ESCAPES[letter] === character);
  if (simple) return `\\${simple}`;
  const hex = character.codePointAt(0)!.toString(16);
  if (hex.length <= 4) return `\\u${hex.padStart(4, '0')}`;
  return language === 'javascript' ? `\\u{${hex}}` : `\\U${hex.padStart(8, '0')}`;
}

/** As Python's `inspect.cleandoc` and the `dedent` helpers do. */
export function dedent(text: string): string {
  return text.replace(new RegExp(`\n[ \t]{0,${marginOf(text).length}}`, 'g'), '\n').trim();
}

/** The indentation that all lines after the first share. */
export function marginOf(text: string): string {
  const indents = text.match(/(?<=\n)[ \t]*(?=\S)/g) ?? text.match(/(?<=\n)[ \t]*$/) ?? [''];
  return indents.reduce((least, indent) => (indent.length < least.length ? indent : least));
}
