import type { Rule } from '../../rule.ts';
import { DEFINE_TOOLS } from '../../text/citations.ts';
import { example } from '../../text/example.ts';
import { askForWords } from '../../text/fixes.ts';
import { descriptionMeaning, meaningOf } from '../../text/likeness.ts';
import { wordSet } from '../../text/words.ts';

const EMPTY_WORDS = wordSet('all new existing one single use used');
const VAGUE_WORDS = wordSet(
  'do doe stuff thing data handle process perform run operation action helper utility various manage',
);

export const thinDescription: Rule = {
  id: 'thin-description',
  code: 'AX4003',
  group: 'usable',
  severity: 'info',
  summary: "A description says no more than the tool's name.",
  rationale:
    'A model learns nothing from it about when the tool is the right one, what comes back or what its limits are. Length alone is not judged.',
  citations: [DEFINE_TOOLS],
  remedy: 'Add when to use the tool, what it returns and what it cannot do.',
  examples: {
    bad: [example('list_labels', 'Lists the labels.')],
    good: [example('list_labels', 'List the labels that issues can carry, with their colours.')],
  },
  checkTool({ tool, report }) {
    const { name, description } = tool;
    if (!description.trim() || description.length > 120) return;
    const known = new Set(meaningOf(name));
    const isNews = (word: string): boolean =>
      !known.has(word) && !EMPTY_WORDS.has(word) && !VAGUE_WORDS.has(word);
    if ([...descriptionMeaning(tool)].some(isNews)) return;
    const path = ['description'];
    report({
      path,
      message: `The description of "${name}" adds nothing to its name, so a model cannot tell when to use it or what it returns.`,
      fixes: [askForWords('Add to the description', path, description)],
    });
  },
};
