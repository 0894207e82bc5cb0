import { member, type Json } from '../formats/json.ts';
import { meaningOf } from '../lint/text/likeness.ts';

/** Of each patched tool. In a catalog this small, any tool can lose calls to any other. */
const NEAREST = 8;
const COMPARED_LENGTH = 2000;

const nameOf = (tool: Json): string => String(member(tool, 'name'));

function textOf(tool: Json): string {
  const description = member(tool, 'description');
  return `${nameOf(tool)} ${typeof description === 'string' ? description : ''}`;
}

/**
 * The tools that a model could take these for: those nearest in their words, and any that either text names.
 * `patched` has the entries both without and with the patch.
 */
export function siblingsOf(patched: readonly Json[], tools: readonly Json[]): Set<string> {
  const wordsOf = (tool: Json): Set<string> => new Set(meaningOf(textOf(tool).slice(0, COMPARED_LENGTH)));
  const namesIn = (tool: Json): Set<string> => new Set(textOf(tool).match(/\w(?:[\w.-]*\w)?/g));
  const others = tools.map((tool) => ({ name: nameOf(tool), words: wordsOf(tool), names: namesIn(tool) }));
  const siblings = patched.flatMap((tool) => {
    const [own, words, names] = [nameOf(tool), wordsOf(tool), namesIn(tool)];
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
