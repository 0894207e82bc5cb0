import { count } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { aboutTokens, sizeOf } from '../../text/size.ts';

const MOST_TOKENS = 4000;
/** Schemas take about four characters a token, so shorter ones need no counting. */
const SAFE_LENGTH = MOST_TOKENS * 3;

export const oversizedTool: Rule = {
  id: 'oversized-tool',
  code: 'AX4008',
  group: 'usable',
  severity: 'info',
  summary: `One tool takes more than about ${count(MOST_TOKENS, 'token')}.`,
  rationale:
    "This is usually an upstream API's whole data model, of which a model needs a few fields. It costs as much as ten or twenty ordinary tools. The limit is our judgement, and the count an estimate.",
  citations: [],
  remedy: 'Declare only the fields that callers set.',
  examples: {
    bad: [
      example('set_zone', 'Set the time zone.', {
        zone: { type: 'string', description: 'Europe/Oslo, '.repeat(1200) },
      }),
    ],
    good: [
      example('set_zone', 'Set the time zone.', { zone: { type: 'string', description: 'An IANA name.' } }),
    ],
  },
  checkTool({ tool, report }) {
    const size = sizeOf(tool);
    // A long description is oversized-description's.
    if (size.length <= SAFE_LENGTH || tool.description.length > size.length / 2 || size.tokens <= MOST_TOKENS)
      return;
    report({
      path: ['inputSchema'],
      anchor: 'key',
      message: `"${tool.name}" takes ${aboutTokens(size.tokens)} in every request, most of them in its schema.`,
    });
  },
};
