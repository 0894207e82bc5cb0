import type { Json } from '../../../formats/json.ts';
import { listOf } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { askForWords } from '../../text/fixes.ts';
import { matchesIn } from '../../text/spans.ts';
import { verbsOf } from '../../text/verbs.ts';
import { singular, wordsOf } from '../../text/words.ts';
import { perTool, type Tool } from '../../tool.ts';

const AMBIENT = /\b(?:current(?:ly \w+ed)?|active|selected|working) ([a-z]{3,30})/gi;
const SELECTS =
  /(?:^| )(?:(?:select|switch|use|activate|choose)(?: to)?(?: current| active)?|(?:set|change) (?:current|active|default|working)) (\w+)$/;
const TELLS_EFFECT =
  /\b(?:subsequent|later|future|following|other|all|further) (?:\w+ ){0,2}(?:calls|tools|operations|commands|requests|queries|actions)\b|\b(?:session|before|first)\b/i;

const ambientIn = (text: string): string[] =>
  matchesIn(text, AMBIENT).map(([, noun = '']) => singular(noun.toLowerCase()));

/** The thing that a tool makes current, unless it says what follows from that. */
const silentlySelects = perTool((tool: Tool): string | undefined => {
  const { opening } = verbsOf(tool);
  const described = /^(?:set|change|switch|select)/i.test(opening)
    ? ambientIn(opening.slice(0, 40))[0]
    : undefined;
  const isItsObject = described !== undefined && wordsOf(tool.name).at(-1) === described;
  const noun = SELECTS.exec(wordsOf(tool.name).join(' '))?.[1] ?? (isItsObject ? described : undefined);
  return noun && !TELLS_EFFECT.test(tool.description) ? singular(noun) : undefined;
});

/** The things that a tool takes from the server's state, having no parameter for them. */
const reliesOn = perTool((tool: Tool): string[] =>
  [...new Set(ambientIn(tool.description))].filter(
    (noun) => !tool.parameters.some(({ key }) => String(key).toLowerCase().includes(noun)),
  ),
);

const withReader = (description: string): Json => ({
  tools: [example('select_project', 'Select a project.'), example('list_issues', description)],
});

export const undocumentedCoupling: Rule = {
  id: 'undocumented-coupling',
  code: 'AX0301',
  group: 'usable',
  severity: 'warning',
  summary: 'One tool changes state that another reads, and neither says so.',
  rationale:
    'A model calls the second tool without the first, or does not know that the first changed what the second returns. The rule pairs a tool that selects something with tools that work on "the current" one and have no parameter for it. Coupling that leaves no trace in the text is beyond a linter.',
  citations: [],
  remedy: 'Name the other tool in each description, or pass the state as a parameter.',
  examples: {
    bad: [withReader('List the issues of the current project.')],
    good: [withReader('List the issues of the current project, which select_project sets.')],
  },
  checkCatalog({ tools, report }) {
    const setters = new Map<string, { setter: Tool; readers: string[] }>();
    for (const setter of tools) {
      const noun = silentlySelects(setter);
      if (noun) setters.set(noun, { setter, readers: [] });
    }
    if (!setters.size) return;
    for (const tool of tools) {
      for (const noun of reliesOn(tool)) {
        const { setter = tool, readers } = setters.get(noun) ?? {};
        const isTold = tool.description.includes(setter.name) || setter.description.includes(tool.name);
        // get_current_project is plainly the other half of select_project.
        const isItsGetter = singular(wordsOf(tool.name).at(-1) ?? '') === noun;
        if (setter !== tool && !isTold && !isItsGetter) readers?.push(`"${tool.name}"`);
      }
    }
    const path = ['description'];
    for (const [noun, { setter, readers }] of setters) {
      if (!readers.length) continue;
      const message = `"${setter.name}" sets the ${noun} for ${listOf(readers, 2)}, and no description says so. A model may call them in the wrong order.`;
      report(
        { path, message, fixes: [askForWords('Say which tools it affects', path, setter.description)] },
        setter,
      );
    }
  },
};
