import { meaningOf } from './likeness.ts';
import { wordSet } from './words.ts';

const EMPTY_WORDS = wordSet('all new existing one single use used');
const VAGUE_WORDS = wordSet(
  'do doe stuff thing data handle process perform run operation action helper utility various manage',
);

const LONGEST_THIN = 120;

/** Whether a text says no more than a tool's name does. */
export function isThin(text: string, name: string): boolean {
  if (text.length > LONGEST_THIN) return false;
  const known = meaningOf(name);
  return meaningOf(text).every(
    (word) => known.includes(word) || EMPTY_WORDS.has(word) || VAGUE_WORDS.has(word),
  );
}
