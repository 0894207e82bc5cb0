import { isObject, member, type Json } from '../formats/json.ts';
import { meaningOf } from '../lint/text/likeness.ts';

/** Of each patched tool. In a catalog this small, any tool can lose calls to any other. */
const NEAREST = 8;
const COMPARED_LENGTH = 2000;

const nameOf = (tool: Json): string => String(member(tool, 'name'));

function textOf(tool: Json): string {
  const description = member(tool, 'description');
  return `${nameOf(tool)} ${typeof description === 'string' ? description : ''}`;
}

interface Reading {
  name: string;
  words: Set<string>;
  names: Set<string>;
}

/** A draft asks about one tool after another, in the same catalog. */
const readings = new WeakMap<object, Reading>();

function readingOf(tool: Json): Reading {
  const key = isObject(tool) ? tool : {};
  if (!readings.has(key)) {
    const text = textOf(tool);
    const words = new Set(meaningOf(text.slice(0, COMPARED_LENGTH)));
    readings.set(key, { name: nameOf(tool), words, names: new Set(text.match(/\w(?:[\w.-]*\w)?/g)) });
  }
  return readings.get(key)!;
}

/**
 * The tools that a model could take these for: those nearest in their words, and any that either text names.
 * `patched` has the entries both without and with the patch.
 */
export function siblingsOf(patched: readonly Json[], tools: readonly Json[]): Set<string> {
  const others = tools.map(readingOf);
  const siblings = patched.flatMap((tool) => {
    const { name: own, words, names } = readingOf(tool);
    return others
      .filter(({ name }) => name !== own)
      .map((other) => {
        const shared = [...other.words].filter((word) => words.has(word)).length;
        return { ...other, likeness: shared / (words.size + other.words.size - shared || 1) };
      })
      .sort((a, b) => b.likeness - a.likeness)
      .filter((other, rank) => rank < NEAREST || names.has(other.name) || other.names.has(own));
  });
  return new Set(siblings.map(({ name }) => name));
}
