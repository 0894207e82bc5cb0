// Finds where JSON values end without building them, many times faster than a parser that does.
import { createScanner } from 'jsonc-parser';
import { MAX_DEPTH } from '../../formats/limits.ts';

const BLANK = /(?:[ \t\r\n]+|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
const WORD = /[^\s,[\]{}"/]+/y;
const code = (character: string): number => character.charCodeAt(0);
const QUOTE = code('"');
const BACKSLASH = code('\\');
const SLASH = code('/');
const SPACE = code(' ');
const COLON = code(':');
const COMMA = code(',');
const OPEN_BRACE = code('{');
const CLOSE_BRACE = code('}');
const OPEN_BRACKET = code('[');
const CLOSE_BRACKET = code(']');

/** The offset of the next thing that is neither white space nor a comment. */
export function skipBlank(text: string, offset: number): number {
  BLANK.lastIndex = offset;
  return BLANK.test(text) ? BLANK.lastIndex : offset;
}

function stringEnd(text: string, start: number): number | undefined {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(quote - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return undefined;
}

/**
 * Where the value at `start` ends, by its brackets and quotes alone. Gives up at the first sign that one
 * of those is missing, so that a half-typed value does not swallow the rest of the text.
 */
export function valueEnd(text: string, start: number): number | 'unbalanced' | 'too-deep' {
  WORD.lastIndex = start;
  if (WORD.test(text)) return WORD.lastIndex;
  const closers: number[] = [];
  let last = 0;
  for (let at = start; at < text.length;) {
    const next = text.charCodeAt(at++);
    if (next <= SPACE) continue;
    if (next === SLASH) {
      at = Math.max(at, skipBlank(text, at - 1));
      continue;
    }
    if (next === CLOSE_BRACE || next === CLOSE_BRACKET) {
      if (closers.pop() !== next) break;
    } else if (last === QUOTE && next !== COLON && next !== COMMA) {
      break;
    } else if (next === QUOTE) {
      const end = stringEnd(text, at - 1);
      if (end === undefined) break;
      at = end;
    } else if (next === OPEN_BRACE || next === OPEN_BRACKET) {
      if (last !== COLON && closers.at(-1) === CLOSE_BRACE) break;
      if (closers.push(next === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET) > MAX_DEPTH) return 'too-deep';
    }
    if (closers.length === 0) return at;
    last = next;
  }
  return 'unbalanced';
}

/** The bracket that opens the first array at one of these pointers. Reads no further than that. */
export function firstListOffset(text: string, places: readonly string[]): number | undefined {
  const scanner = createScanner(text, true);
  const keys: string[] = [];
  let lastString = '';
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text[scanner.getTokenOffset()];
    if (token === '"') lastString = scanner.getTokenValue();
    else if (token === '}' || token === ']') keys.pop();
    else if (token === '{' || token === '[') {
      keys.push(lastString);
      const isList = keys.length <= 3 && places.includes(keys.join('/'));
      if (token === '[' && isList) return scanner.getTokenOffset();
    }
  }
  return undefined;
}
