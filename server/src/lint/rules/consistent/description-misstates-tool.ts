import { fold } from '../../../formats/suggest.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { askForWords } from '../../text/fixes.ts';
import { excerpt } from '../../text/spans.ts';
import { namesOf } from '../../text/tool-names.ts';
import { verbsOf, writes, type Verb } from '../../text/verbs.ts';
import { contentWords, isKin, singular, wordsOf } from '../../text/words.ts';
import { perTool, type Tool } from '../../tool.ts';

const OPPOSED = [
  'create update',
  'enable disable',
  'start stop',
  'accept decline',
  'approve reject',
  'pause resume',
  'upload download',
  'close reopen',
  'cancel create',
];

function verbsClash(named: Verb, described: Verb): boolean {
  const [a, b] = [named.word, described.word];
  if (OPPOSED.includes(`${a} ${b}`) || OPPOSED.includes(`${b} ${a}`) || a === `un${b}` || b === `un${a}`)
    return true;
  if (named.effect === 'read') return described.effect === 'destroy' || /^(?:update|modify)$/.test(b);
  if (!writes(named)) return false;
  // To get a fresh token is to create one.
  if (described.effect === 'read')
    return (
      /^(?:get|list|retrieve|search|fetch)$/.test(b) &&
      !described.object.some((word) => /^(?:new|fresh)$/.test(word))
    );
  if (a === 'update' && b === 'delete') return true;
  return [named.effect, described.effect].sort().join() === 'add,destroy' && b !== 'send';
}

const MANY =
  /^(?:(?:get|retrieve|return|fetch)s? (?:a|the) (?:list|collection) of|lists?(?: all| the)?|the (?:collection|list) of) /i;
const ONE =
  /^(?:get|retrieve|return|fetch|read)s? (?:a single|a specific|one|an?) (?![^.]*\b(?:list|collection|array|page|set|all|every|each|summary|overview|tree|inventory|\w+ing of)\b)/i;

function countClash(tool: Tool, { word, object }: Verb, opening: string): string | undefined {
  const isById = object.slice(-2).join() === 'by,id';
  const noun = object.at(isById ? -3 : -1) ?? '';
  const isPlural = singular(noun) !== noun;
  if (word === 'list' && isPlural && ONE.test(opening) && !wordsOf(opening).slice(0, 8).includes(noun)) {
    return 'describes getting one item, while the name promises a list';
  }
  if (word !== 'get' || isPlural || !MANY.test(opening)) return undefined;
  const takesId = tool.parameters.some(({ key }) => fold(String(key)).endsWith('id'));
  const listsThem = wordsOf(tool.description.slice(0, 400)).includes(`${noun}s`);
  return isById || (takesId && listsThem) ? 'describes a list, while the name promises one item' : undefined;
}

interface Reading {
  fault?: string;
  /** Folded names of tools that the opening would fit better, if they exist. */
  rivals: string[];
}

const readingOf = perTool((tool: Tool): Reading => {
  const { named, described, opening } = verbsOf(tool);
  if (!named) return { rivals: [] };
  const lead = contentWords(
    tool.description
      .trimStart()
      .slice(0, 400)
      .split(/\n\s*\n/, 1)[0] ?? '',
  ).concat(contentWords(opening));
  const isSaid = (word: string): boolean =>
    lead.some((each) => isKin(each, word) || (word.length > 3 && each.includes(word)));
  const saysVerb = (word: string): boolean => isSaid(word) && described?.word !== `un${word}`;
  const nouns = contentWords(named.object.join(' '));
  let fault = countClash(tool, named, opening);
  if (!described) return { fault, rivals: [] };
  // In add_to_blocklist, the verb says nothing of what is done to the thing itself.
  const isOnList = /^(?:to|from)$/.test(named.object[0] ?? '') && !nouns.some((noun) => lead.includes(noun));
  if (verbsClash(named, described) && !isOnList && !saysVerb(named.word) && !nouns.includes(described.word)) {
    fault = `says "${described.word}", while the name says "${named.word}"`;
  }
  const isUnrelated = nouns.length > 0 && !nouns.some(isSaid);
  if (
    isUnrelated &&
    nouns.length > 1 &&
    writes(named) &&
    writes(described) &&
    !isSaid(named.word) &&
    /^(?:create|delete|update)$/.test(described.word) &&
    !/^(?:create|add|delete|remove|update|set|edit)$/.test(named.word)
  ) {
    fault ??= 'shares no word with the name';
  }
  const last = wordsOf(tool.name).at(-1) ?? '';
  if (!nouns.length || isSaid(singular(last))) return { fault, rivals: [] };
  const stem = fold(tool.name).slice(0, -last.length);
  const object = contentWords(described.object.slice(0, 3).join(' ')).filter(
    (word) => !/^(?:all|new|one|single|existing)$/.test(word),
  )[0];
  return { fault, rivals: object ? [stem + object, `${stem}${object}s`] : [] };
});

export const descriptionMisstatesTool: Rule = {
  id: 'description-misstates-tool',
  code: 'AX5008',
  group: 'consistent',
  severity: 'warning',
  summary: "A description opens with something other than what the tool's name says it does.",
  rationale:
    "Models, and hosts that search for tools, weigh the first sentence most. When it was copied from a neighbour or from an upstream API, the tool is picked for the wrong job. The rule compares the verb, one item against a list, and the thing acted on where that is a sibling's.",
  citations: [],
  remedy: 'Open the description with what this tool does.',
  examples: {
    bad: [
      example('delete_label', 'Create a label in a project.'),
      example('list_labels', 'Get a single label.'),
    ],
    good: [example('delete_label', 'Remove a label from a project.')],
  },
  checkCatalog({ tools, report }) {
    const names = namesOf(tools);
    const path = ['description'];
    for (const tool of tools) {
      const { fault, rivals } = readingOf(tool);
      const rival = rivals.map((name) => names.respelt(name)).find((name) => name && name !== tool.name);
      if (!fault && !rival) continue;
      const message = `The description of "${tool.name}" ${fault ?? `fits "${rival}" better`}: ${excerpt(verbsOf(tool).opening)}`;
      report(
        { path, message, fixes: [askForWords('Correct the description', path, tool.description)] },
        tool,
      );
    }
  },
};
