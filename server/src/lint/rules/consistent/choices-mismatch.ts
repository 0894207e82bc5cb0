import { fold } from '../../../formats/suggest.ts';
import { member, type Json } from '../../../formats/json.ts';
import { listOf } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { choiceListsIn, explainedChoicesIn } from '../../text/choices.ts';
import { example } from '../../text/example.ts';
import { mentionsIn } from '../../text/mentions.ts';
import { parametersOf, vocabularyOf } from '../../text/parameters.ts';
import { statedDefaults } from '../../text/stated-values.ts';
import { isKin } from '../../text/words.ts';

/** Words for leaving the parameter out. */
const NO_VALUE = /^(?:omit(?:ted)?|unset|blank|empty|null|nothing)$/i;

const ADVISES = /(?:^|[.;] )(?:use|pass|set (?:it |this )?to) $/i;
const GIVES_EXAMPLE = /^[\w ]+(?:, | \()(?:e\.g\.,?|for example,?) $/i;

/** The values that a text offers and the enum lacks. */
function strays(text: string, allowed: ReadonlySet<string>): string[] {
  const loosely = [...allowed].map(fold);
  const listed = choiceListsIn(text).flatMap(({ values, isQuoted, isClosed }) => {
    const shared = values.filter((value) => loosely.includes(fold(value)));
    const isAboutEnum = isQuoted
      ? shared.length * 2 >= values.length
      : shared.length >= 2 || (isClosed && shared.length > 0);
    if (!isAboutEnum) return [];
    // Bare words are prose, which may paraphrase a value.
    return values.filter(
      (value) =>
        isQuoted ||
        !(
          NO_VALUE.test(value) ||
          loosely.some((each) => isKin(each, fold(value)) || each.includes(fold(value)))
        ),
    );
  });
  const explained = explainedChoicesIn(text).filter((values) => {
    const shared = values.filter((value) => allowed.has(value)).length;
    return shared >= 2 && shared * 2 > values.length;
  });
  const defaults = statedDefaults(text).flatMap(({ value, isQuoted }) => (isQuoted ? value : []));
  const advised = mentionsIn(text).filter(
    ({ isQuoted, lead, tail }) =>
      isQuoted &&
      ((ADVISES.test(lead) && /^ (?:for|to) /.test(tail)) ||
        (GIVES_EXAMPLE.test(lead) && /^\)?\.?$/.test(tail))),
  );
  return [
    ...new Set([...listed, ...explained.flat(), ...defaults, ...advised.map(({ name }) => name)]),
  ].filter((value) => !allowed.has(value));
}

const withState = (description: string): Json =>
  example('list_issues', 'List issues.', {
    state: { type: 'string', enum: ['open', 'closed'], description },
  });

export const choicesMismatch: Rule = {
  id: 'choices-mismatch',
  code: 'AX5004',
  group: 'consistent',
  severity: 'warning',
  summary: 'A description offers a value that the enum does not allow.',
  rationale:
    "A model that takes the value from the prose has its call refused. Only lists that plainly repeat the enum are compared, and the values of the tool's other parameters are left alone.",
  citations: [],
  remedy: 'Add the value to the enum, or take it out of the text.',
  examples: {
    bad: [withState("One of 'open', 'closed' or 'all'.")],
    good: [withState("Either 'open' or 'closed'. Leave it out for both.")],
  },
  checkTool({ tool, report }) {
    for (const parameter of parametersOf(tool)) {
      const { text, schema, name } = parameter;
      const choices = text && (schema.enum ?? member(schema.items, 'enum'));
      if (!Array.isArray(choices) || !choices.some((choice) => typeof choice === 'string')) continue;
      const wrong = strays(text, new Set(choices.map(String))).filter(
        (value) => !vocabularyOf(tool).has(value),
      );
      if (!wrong.length) continue;
      report({
        path: parameter.textPath,
        message: `The text offers ${listOf(
          wrong.map((value) => `"${value}"`),
          3,
        )} for "${name}", which its enum does not allow.`,
        fixes: [parameter.askForWords('Correct the text')],
      });
    }
  },
};
