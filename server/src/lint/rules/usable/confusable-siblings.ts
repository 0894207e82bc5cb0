import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { askForWords } from '../../text/fixes.ts';
import { descriptionMeaning, forLikelyPairs, meaningOf, wordingOf } from '../../text/likeness.ts';
import { verbsOf } from '../../text/verbs.ts';
import { isKin } from '../../text/words.ts';
import { perTool, type Tool } from '../../tool.ts';

const LEAST_SHARE = 0.7;

type Likeness = 'same' | 'close' | 'apart';

function onlyInOne(a: ReadonlySet<string>, b: ReadonlySet<string>): string[] {
  return [...[...a].filter((word) => !b.has(word)), ...[...b].filter((word) => !a.has(word))];
}

const nameMeaning = perTool((tool: Tool) => new Set(meaningOf(tool.name)));
const openingMeaning = perTool((tool: Tool) => meaningOf(verbsOf(tool).opening));

function compare(a: Tool, b: Tool): Likeness {
  const [first, second] = [descriptionMeaning(a), descriptionMeaning(b)];
  let shared = 0;
  for (const word of first) if (second.has(word)) shared++;
  if (shared < (first.size + second.size - shared) * LEAST_SHARE) return 'apart';
  // Identical texts are copied-tool-description's.
  if (a.name === b.name || wordingOf(a) === wordingOf(b)) return 'apart';
  if (
    a.description.includes(b.name) !== b.description.includes(a.name) ||
    (a.description.includes(b.name) && /[_-]/.test(b.name))
  )
    return 'apart';
  const [openingA, openingB] = [openingMeaning(a), openingMeaning(b)];
  const inOpenings = onlyInOne(new Set(openingA), new Set(openingB));
  const differences = [...onlyInOne(first, second), ...inOpenings];
  const inNames = onlyInOne(nameMeaning(a), nameMeaning(b));
  if (
    inNames.some((word) =>
      differences.some((each) => isKin(each, word) || (each.length > 2 && word.includes(each))),
    )
  )
    return 'apart';
  // "Celsius to Fahrenheit" and its reverse have the same words in another order.
  if (!inOpenings.length) return openingA.join() === openingB.join() || inNames.length ? 'same' : 'apart';
  // Where each has a word that the other lacks, such as "left" and "right", that word is the difference.
  const isSubstituted =
    !inOpenings.every((word) => openingA.includes(word)) &&
    !inOpenings.every((word) => openingB.includes(word));
  return (isSubstituted && inNames.length) || inOpenings.length > 2 ? 'apart' : 'close';
}

const verdictsOf = perTool(() => new WeakMap<Tool, Likeness>());

const withSibling = (description: string): Json => ({
  tools: [
    example('search_issues', 'Search for issues in a project by keyword.'),
    example('search_archive', description),
  ],
});

export const confusableSiblings: Rule = {
  id: 'confusable-siblings',
  code: 'AX0007',
  group: 'usable',
  severity: 'warning',
  summary: 'Two descriptions are nearly the same, and do not say how the tools differ.',
  rationale:
    'A model then picks one of the two by chance. Descriptions count as nearly the same when they share 70% of their words, with synonyms such as "get" and "fetch" taken as one; that threshold is our judgement. Shared boilerplate is fine as long as the texts state what the names differ in, or one names the other. It is a warning when the first sentences mean the same, and advice otherwise.',
  citations: [],
  remedy: 'Open each description with what sets the tool apart, and say when to use the other.',
  examples: {
    bad: [withSibling('Find issues in the project by keyword.')],
    good: [withSibling('Search for archived issues in a project by keyword.')],
  },
  checkCatalog({ tools, report }) {
    const found = new Map<Tool, { other: Tool; likeness: Likeness }>();
    const note = (tool: Tool, other: Tool, likeness: Likeness): void => {
      if (found.get(tool)?.likeness !== 'same') found.set(tool, { other, likeness });
    };
    forLikelyPairs(tools, (earlier, later) => {
      const verdicts = verdictsOf(later);
      let likeness = verdicts.get(earlier);
      if (!likeness) verdicts.set(earlier, (likeness = compare(earlier, later)));
      if (likeness === 'apart') return;
      note(earlier, later, likeness);
      note(later, earlier, likeness);
    });
    const path = ['description'];
    for (const [tool, { other, likeness }] of found) {
      const message = `"${tool.name}" is described almost like "${other.name}", and neither text says how they differ. A model may pick the wrong one.`;
      const fixes = [askForWords('Say what sets it apart', path, tool.description)];
      report({ path, message, severity: likeness === 'same' ? undefined : 'info', fixes }, tool);
    }
  },
};
