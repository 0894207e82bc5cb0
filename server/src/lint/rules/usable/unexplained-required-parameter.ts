import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { DEFINE_TOOLS } from '../../text/citations.ts';
import { example } from '../../text/example.ts';
import {
  describingFixes,
  explainsItself,
  HOW_TO_DESCRIBE,
  isNamedInDescription,
} from '../../text/explained.ts';
import { topParametersOf, type Parameter } from '../../text/parameters.ts';
import { contentWords, singular, wordSet } from '../../text/words.ts';
import { mustBeSent } from '../../text/needed.ts';

/** Names that leave open what is meant, or whether a name or an id is wanted. */
const VAGUE = wordSet(
  'id data value input type kind mode key ref target item object arg param option payload user project q',
);

function onlyRepeatsName({ text, words }: Parameter): boolean {
  const [word = ''] = words.map(singular);
  if (words.length > 1 || !VAGUE.has(word) || text.length > 40) return false;
  return contentWords(text).every(
    (each) => each === word || /^(?:parameter|required|string|str)$/.test(each),
  );
}

const withUser = (description: string): Json =>
  example(
    'assign_issue',
    'Assign an issue.',
    { user: { type: 'string', description } },
    { required: ['user'] },
  );

export const unexplainedRequiredParameter: Rule = {
  id: 'unexplained-required-parameter',
  code: 'AX0001',
  group: 'usable',
  severity: 'warning',
  summary: 'A required parameter is named, but its meaning is not given.',
  rationale:
    '"The user" does not say whether to send a login, an id or an address, so first calls fail. It is a warning where a vague name has a description that only repeats it, and advice where the parameter has no description and the tool\'s description only mentions it.',
  citations: [DEFINE_TOOLS],
  remedy: 'Say what the value means, its form and where it comes from.',
  remedyIn: HOW_TO_DESCRIBE,
  examples: { bad: [withUser('The user.')], good: [withUser('Login of the user, such as "mira".')] },
  checkTool({ tool, report }) {
    for (const parameter of topParametersOf(tool)) {
      const { text, name } = parameter;
      if (!mustBeSent(parameter, tool) || explainsItself(parameter)) continue;
      if (text ? !onlyRepeatsName(parameter) : !isNamedInDescription(parameter, tool)) continue;
      report({
        path: parameter.textPath,
        anchor: text ? undefined : 'key',
        message: text
          ? `The description of "${name}" only repeats its name, so a model must guess what to send.`
          : `The parameter "${name}" has no description, and the tool's description only mentions it.`,
        severity: text ? undefined : 'info',
        fixes: describingFixes(parameter),
      });
    }
  },
};
