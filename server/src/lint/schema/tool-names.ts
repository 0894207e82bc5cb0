import type { Fix } from '../rule.ts';
import { wordsOf } from '../text/words.ts';
import type { Tool } from '../tool.ts';
import { review, set } from './fixes.ts';
import { shown } from './wording.ts';

/** The longest name that every host leaves whole, whatever the server is called. */
export const SAFE_NAME_LENGTH = 46;
const SAFE_NAME = new RegExp(`^[A-Za-z][\\w-]{0,${SAFE_NAME_LENGTH - 1}}$`);
const SMALL_WORDS = /^(?:a|an|the|and|or|of|by|for|from|in|on|to|with)$/;

/** The text with accents dropped and each run of other characters as one `_`. */
export function inPlainLetters(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w-]+/g, '_')
    .replace(/^[_-]+|_$/g, '');
}

/** A name that every host accepts, made of the text's leading words. */
function safeNameFrom(text: string): string {
  const plain = inPlainLetters(/\s/.test(text) ? text.toLowerCase() : text);
  if (SAFE_NAME.test(plain)) return plain;
  const words = wordsOf(plain.slice(0, 200)).filter((word) => !SMALL_WORDS.test(word));
  if (/^\d/.test(words[0] ?? '')) words.push(...words.splice(0, 1));
  while (words.join('_').length > SAFE_NAME_LENGTH) words.pop();
  return words.join(plain.includes('-') && !plain.includes('_') ? '-' : '_');
}

const takenNames = new WeakMap<readonly Tool[], Set<string>>();

/** New names for a tool, from its name and its title, that no tool has. */
export function renameFixes(tool: Tool, tools: readonly Tool[]): Fix[] {
  const taken = takenNames.get(tools) ?? new Set(tools.map(({ name }) => name));
  takenNames.set(tools, taken);
  const texts = [tool.name, tool.fields.title, tool.annotations.title].filter(
    (text) => typeof text === 'string',
  );
  return [...new Set(texts.map(safeNameFrom))]
    .filter((name) => SAFE_NAME.test(name) && !taken.has(name))
    .map((name) => review(`Rename the tool to ${shown(name)}`, set(['name'], name)));
}

/** Whether a name keeps to the characters and the length that MCP recommends. */
export function isLegalName(name: string): boolean {
  return /^[\w.-]{1,128}$/.test(name);
}
