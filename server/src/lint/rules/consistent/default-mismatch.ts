import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { parametersOf, type Parameter } from '../../text/parameters.ts';
import { before } from '../../text/spans.ts';
import { statedDefaults, type StatedValue } from '../../text/stated-values.ts';

const PARAPHRASE =
  /^(?:[A-Z][a-z]+|now|today|all|any|none|null|empty|auto\w*|current|latest|un\w+|no|yes|on|off|\w+(?:ing|ed)|\d.*)$/;

/** Whether a stated default is the declared one, or undefined if the two cannot be compared. */
function agrees({ schema, text }: Parameter, actual: Json, stated: StatedValue): boolean | undefined {
  const word = stated.value.toLowerCase();
  if (word === String(actual).toLowerCase()) return true;
  if (typeof actual === 'boolean') return word === 'true' || word === 'false' ? false : undefined;
  // Zero and negative numbers often stand for "let the server decide".
  if (typeof actual === 'number') return actual > 0 ? stated.equals(actual) : undefined;
  if (typeof actual !== 'string' || !actual) return undefined;
  const isChoice = Array.isArray(schema.enum) && schema.enum.includes(stated.value);
  if (isChoice || stated.isQuoted) return false;
  // A lone word is taken literally, unless it may be the value in plain English.
  const isLone =
    /(?:to|is|[:=]) ?$/.test(before(text, stated.start)) && /^(?:[.)](?:\s|$)|\)|$)/.test(stated.tail);
  const isPlainEnglish =
    PARAPHRASE.test(stated.value) || actual.toLowerCase().includes(word) || word.startsWith(actual);
  return isLone && !isPlainEnglish && /^[a-z]/i.test(actual) ? false : undefined;
}

const withLimit = (description: string): Json =>
  example('list_issues', 'List issues.', { limit: { type: 'integer', default: 20, description } });

export const defaultMismatch: Rule = {
  id: 'default-mismatch',
  code: 'AX5003',
  group: 'consistent',
  severity: 'warning',
  summary: 'A description states another default than the schema.',
  rationale:
    'A model leaves a parameter out when the stated default suits it, and gets something else. Only literal values are compared. Defaults that are paraphrased, given in another unit or tied to a condition are left alone.',
  citations: [],
  remedy: 'Make the two agree, or leave the default to the schema alone.',
  examples: {
    bad: [withLimit('Most issues to return. Defaults to 50.')],
    good: [withLimit('Most issues to return. Defaults to 20.')],
  },
  checkTool({ tool, report }) {
    for (const parameter of parametersOf(tool)) {
      const actual = parameter.schema.default;
      if (actual === undefined || actual === null) continue;
      const claims = statedDefaults(parameter.text);
      const wrong = claims.find((stated) => agrees(parameter, actual, stated) === false);
      if (!wrong || claims.some((stated) => agrees(parameter, actual, stated))) continue;
      const declared = JSON.stringify(actual);
      report({
        path: parameter.textPath,
        message: `The text gives ${wrong.value} as the default of "${parameter.name}", but the schema says ${declared}.`,
        fixes: [
          wrong.isLabel
            ? parameter.askForWords('Correct the text')
            : parameter.reword(`Change the default in the text to ${declared}`, wrong, String(actual)),
        ],
      });
    }
  },
};
