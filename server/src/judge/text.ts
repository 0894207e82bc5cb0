import type { Json } from '../formats/json.ts';
import { clip } from '../formats/words.ts';

const ESCAPES: Record<string, string> = { n: ' ', r: ' ', t: ' ' };
/** JSON inside a JSON string is escaped once more. */
const ESCAPE_DEPTH = 3;

/** One spelling for what a reader takes as the same: case, kinds of dash and space, invisible marks. */
export function folded(text: string): string {
  const plain = /[^\t-~]/.test(text)
    ? text
        .normalize('NFKC')
        .replace(/\p{Cf}/gu, '')
        .replace(/[\p{Pd}\u2212]/gu, '-')
        .replace(/[‘’]/g, "'")
    : text;
  return plain.toLowerCase().replace(/\s{2,}|[^\S ]/g, ' ');
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|([^\p{L}\p{N}]|[nrt_]))/gu, (_, hex?: string, mark = '') =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[mark] ?? mark),
  );
}

/** Text to look for phrases in, seen through JSON's escapes and Markdown's escapes and emphasis. */
export class Haystack {
  private readonly readings: string[];

  constructor(text: string) {
    const readings = [text];
    while (readings.length <= ESCAPE_DEPTH && readings[0]!.includes('\\')) {
      readings.unshift(unescaped(readings[0]!));
    }
    if (/[*`]/.test(text)) readings.push(readings[0]!.replace(/[*`]/g, ''));
    this.readings = readings.map(folded);
  }

  has(phrase: string): boolean {
    const needle = folded(phrase);
    return this.readings.some((reading) => reading.includes(needle));
  }
}

/** A field that takes one text or a list. A fact may have put a number there. */
export function textsOf(value: Json | undefined): string[] {
  return value === undefined ? [] : [value].flat().map(asText);
}

export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

const LONGEST_QUOTE = 80;

/** A value, short enough for a message. */
export function quoted(value: Json): string {
  return clip(JSON.stringify(value), LONGEST_QUOTE);
}
