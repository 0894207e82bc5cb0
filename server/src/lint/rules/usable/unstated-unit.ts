import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { HOW_TO_DESCRIBE } from '../../text/explained.ts';
import { parametersOf } from '../../text/parameters.ts';
import { wordsOf } from '../../text/words.ts';

const TIME =
  /^(?:ms|s|secs?|millis|(?:milli|micro|nano)?seconds?|mins?|minutes?|hours?|days?|weeks?|months?|years?|frames?|ticks?|\d+(?:ms|s|m|h))$/;
const LENGTH =
  /^(?:m|km|mi|ft|px|(?:kilo|centi|milli)?met(?:er|re)s?|miles?|feet|pixels?|points?|degrees?|units?|hops?|edits?|characters?|\d+k?m)$/;

/** Hosts cut descriptions at about this length. */
const READ_LENGTH = 16_384;

const QUANTITIES = [
  {
    name: /^(?:timeout|duration|delay|interval|ttl|wait|sleep|expiry|lifetime|retention)$/,
    unit: TIME,
    doubt: 'seconds from milliseconds',
  },
  {
    name: /^(?:radius|distance|altitude|elevation)$/,
    unit: LENGTH,
    doubt: 'metres from kilometres or miles',
  },
];

const withTimeout = (description: string): Json =>
  example('run_build', 'Run the build.', { timeout: { type: 'number', description } });

export const unstatedUnit: Rule = {
  id: 'unstated-unit',
  code: 'AX4004',
  group: 'usable',
  severity: 'warning',
  summary: 'A number stands for a time or a distance, and its unit is not given.',
  rationale:
    'A timeout of 30 is valid in seconds and in milliseconds, so a wrong guess gets no error and is off by a factor of a thousand. The unit may be in the name, in either description or in a sibling parameter such as `unit`.',
  citations: [],
  remedy: 'Give the unit in the description, or in the name (timeout_ms).',
  remedyIn: HOW_TO_DESCRIBE,
  examples: { bad: [withTimeout('How long to wait.')], good: [withTimeout('How long to wait, in seconds.')] },
  checkTool({ tool, report }) {
    let toolWords: string[] | undefined;
    for (const parameter of parametersOf(tool)) {
      if (!parameter.hasType('number', 'integer')) continue;
      const { words, text, node, name } = parameter;
      const quantity = QUANTITIES.find((each) => each.name.test(words.at(-1) ?? ''));
      if (!quantity || (!parameter.isTopLevel && !text)) continue;
      // Such text is in another language, or speaks of a shape or a score.
      if (
        /[^\0-\u024F\u2000-\u206F]|\b(?:corner|border|blur|inner|cosine|vector|number of)\b/i.test(
          `${words.join(' ')} ${text}`,
        )
      )
        continue;
      toolWords ??= wordsOf(tool.description.slice(0, READ_LENGTH)).filter((word) => word.length > 1);
      const siblings = Object.keys(node.parent?.schema.properties ?? {});
      const isStated = [
        ...words,
        ...wordsOf(text.slice(0, READ_LENGTH).replaceAll("'s", '')),
        ...toolWords,
      ].some((word) => quantity.unit.test(word));
      if (isStated || siblings.some((sibling) => /units?$/i.test(sibling))) continue;
      report({
        path: parameter.textPath,
        message: `"${name}" has no unit, so a model cannot tell ${quantity.doubt}.`,
        fixes: [parameter.askForWords('Give the unit')],
      });
    }
  },
};
