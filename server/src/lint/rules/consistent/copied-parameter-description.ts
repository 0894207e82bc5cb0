import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { sharing } from '../../text/groups.ts';
import { topParametersOf, type Parameter } from '../../text/parameters.ts';

import { verbsOf } from '../../text/verbs.ts';
import { contentWords, isKin, singular } from '../../text/words.ts';
import type { Tool } from '../../tool.ts';

const OPPOSITES = new Map(
  [
    'start end',
    'min max',
    'minimum maximum',
    'width height',
    'latitude longitude',
    'source destination',
    'source target',
    'before after',
    'include exclude',
    'old new',
    'first last',
    'input output',
  ]
    .map((pair) => pair.split(' '))
    .flatMap(([a = '', b = '']): [string, string][] => [
      [a, b],
      [b, a],
    ]),
);

const wordsIn = (text: string): readonly string[] => contentWords(text.slice(0, 400));
const says = (text: string, word: string): boolean =>
  wordsIn(text).some((each) => isKin(each, singular(word)));

/** Of parameters with one text, those that it does not fit while it fits another. */
function misfits(group: Parameter[]): [Parameter, string][] {
  const text = group[0]?.text ?? '';
  const fitting = group.filter(({ words }) => words.every((word) => word === 'id' || says(text, word)));
  // "Repository owner" names both repo and owner, and is about the last.
  const isAboutLast = wordsIn(text).length <= 3 && !/\b(?:or|and|of)\b|\//.test(text);
  const head = isAboutLast ? fitting.find(({ words }) => words.join() === wordsIn(text).at(-1)) : undefined;
  const owner = head ?? fitting.find(({ name }) => name !== 'id');
  if (!owner) return [];
  const isVariant = ({ words }: Parameter): boolean =>
    head
      ? words.map(singular).includes(head.words.join())
      : words.some((word) => says(text, word) && !owner.words.includes(word)) ||
        owner.words.every((word) => words.map(singular).includes(singular(word)));
  return group
    .filter((each) => each !== owner && !isVariant(each))
    .map((each) => [each, `is the same as that of "${owner.name}"`]);
}

/** from_shelf and to_shelf cannot both be "Shelf to take the book from". */
function sharesWithCounterpart({ words, text }: Parameter, all: readonly Parameter[]): string | undefined {
  if (words[0] !== 'to' || !/\bfrom\.?$|^(?:the )?(?:source|origin|start)/i.test(text)) return undefined;
  const counterpart = ['from', ...words.slice(1)].join();
  const twin = all.find((each) => each.text === text && each.words.join() === counterpart);
  return twin && `is the same as that of "${twin.name}"`;
}

function describesOpposite({ words, text }: Parameter): string | undefined {
  for (const word of words) {
    const opposite = OPPOSITES.get(word);
    if (!opposite || words.includes(opposite) || says(text, word)) continue;
    if (isKin(wordsIn(text)[0] ?? '', opposite)) return `opens with "${opposite}"`;
  }
  return undefined;
}

const ID_OF =
  /^(?:the )?(?:(?:unique )?(?:id|identifier) (?:of|for) (?:the |an? )?(\w+)|(\w+) (?:id|identifier))\.?$/i;

/** "The id of the project" on issue_id, next to a project_id. */
function describesSibling({ words, text }: Parameter, all: readonly Parameter[]): string | undefined {
  const [, after, ahead] = ID_OF.exec(text) ?? [];
  const noun = (after ?? ahead)?.toLowerCase();
  if (!noun || words.length !== 2 || words[1] !== 'id' || says(text, words[0] ?? '')) return undefined;
  // A parent_id is rightly the id of a page.
  if (
    /^(?:parent|child|source|target|from|to|new|old|other|base|head|after|before|destination)$/.test(
      words[0] ?? '',
    )
  )
    return undefined;
  const sibling = all.find((each) => each.words.join(' ') === `${noun} id`);
  return sibling && `fits "${sibling.name}" instead`;
}

const PURPOSE =
  /^(?:the )?(?:\w+ ){0,2}of the (?:\w+ ){1,3}to (delete|update|create|retrieve|get|fetch)\.?$/i;

/** "The id of the issue to delete", in a tool that reads. */
function describesOtherTool({ text }: Parameter, tool: Tool): string | undefined {
  const purpose = PURPOSE.exec(text)?.[1]?.toLowerCase();
  const { named, opening } = verbsOf(tool);
  if (!purpose || !named || says(`${tool.name} ${opening}`, purpose)) return undefined;
  const reads = /retrieve|get|fetch/.test(purpose);
  const clashes = named.effect === 'read' ? !reads : /^(?:delete|update|create)$/.test(named.word);
  return clashes ? `says "to ${purpose}" in a tool that is named "${named.word}"` : undefined;
}

const withEnd = (description: string): Json =>
  example('list_events', 'List events.', {
    start_day: { type: 'string', description: 'Start of the period.' },
    end_day: { type: 'string', description },
  });

export const copiedParameterDescription: Rule = {
  id: 'copied-parameter-description',
  code: 'AX5009',
  group: 'consistent',
  severity: 'warning',
  summary: "A parameter's description belongs to another parameter or tool.",
  rationale:
    'A wrong description is worse than none, as a model believes it over the name. The rule reports a text that is shared with a sibling and fits only that sibling, one that opens with the opposite of the name, and one that gives the purpose of a different tool.',
  citations: [],
  remedy: 'Describe this parameter.',
  examples: { bad: [withEnd('Start of the period.')], good: [withEnd('End of the period.')] },
  checkTool({ tool, report }) {
    const parameters = topParametersOf(tool).filter(({ text }) => text);
    const copies = new Map(
      sharing(parameters, ({ text, node }) => (node.schema.$ref ? undefined : text)).flatMap(misfits),
    );
    for (const parameter of parameters) {
      const fault =
        copies.get(parameter) ??
        sharesWithCounterpart(parameter, parameters) ??
        describesOpposite(parameter) ??
        describesSibling(parameter, parameters) ??
        describesOtherTool(parameter, tool);
      if (!fault) continue;
      report({
        path: parameter.textPath,
        message: `The description of "${parameter.name}" ${fault}. It seems copied, and will mislead a model.`,
        fixes: [parameter.askForWords('Correct the text')],
      });
    }
  },
};
