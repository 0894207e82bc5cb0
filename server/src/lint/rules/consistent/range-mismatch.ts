import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { parametersOf } from '../../text/parameters.ts';
import { statedBounds, type StatedValue } from '../../text/stated-values.ts';
import { before } from '../../text/spans.ts';

/** From here on a bound is that of an integer type, which generators add by themselves. */
const TYPE_BOUND = 2 ** 31 - 1;

/** In "each loan has up to 3 renewals" and "at least 2 pages are kept", the number has a subject of its own. */
function isOfOtherThing(text: string, { start, tail }: StatedValue): boolean {
  const hasOwner = /\b(?:each|every) \w+ (?:has|holds|takes|can have) [a-z ]+$/i.test(before(text, start));
  return hasOwner || /^ \w+ (?:is|are) (?!allowed|returned|accepted|supported)/.test(tail);
}

const withLimit = (description: string): Json =>
  example('list_issues', 'List issues.', { limit: { type: 'integer', maximum: 50, description } });

export const rangeMismatch: Rule = {
  id: 'range-mismatch',
  code: 'AX5010',
  group: 'consistent',
  severity: 'warning',
  summary: 'A description states another minimum or maximum than the schema.',
  rationale:
    'A model that trusts the prose sends a number that the schema refuses, or never uses the range that it has. Bounds that are given in another unit or tied to a condition are left alone.',
  citations: [],
  remedy: 'Make the two agree, or leave the bound to the schema alone.',
  examples: { bad: [withLimit('Issues a page (max 100).')], good: [withLimit('Issues a page (1-50).')] },
  checkTool({ tool, report }) {
    for (const parameter of parametersOf(tool)) {
      if (!parameter.text || (parameter.schema.minimum ?? parameter.schema.maximum) === undefined) continue;
      for (const bound of ['minimum', 'maximum'] as const) {
        const actual = parameter.schema[bound];
        if (typeof actual !== 'number' || Math.abs(actual) >= TYPE_BOUND) continue;
        const claims = statedBounds(parameter.text, bound);
        const wrong = claims.find((stated) => !isOfOtherThing(parameter.text, stated));
        if (!wrong || claims.some((stated) => stated.equals(actual))) continue;
        report({
          path: parameter.textPath,
          message: `The text gives ${wrong.value} as the ${bound} of "${parameter.name}", but the schema says ${actual}.`,
          fixes: [parameter.reword(`Change the ${bound} in the text to ${actual}`, wrong, String(actual))],
        });
      }
    }
  },
};
