import type { Json } from '../../../formats/json.ts';
import { count } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { TOOL_SEARCH } from '../../text/citations.ts';
import { example } from '../../text/example.ts';
import { aboutTokens, sizeOf, spread } from '../../text/size.ts';
import type { Tool } from '../../tool.ts';

const MOST_TOOLS = 50;
const NOTABLE_TOKENS = 20_000;
const HARMFUL_TOKENS = 50_000;
const SAMPLED_TOOLS = 16;

const sum = (tools: readonly Tool[], measure: 'length' | 'tokens'): number =>
  tools.reduce((total, tool) => total + sizeOf(tool)[measure], 0);

function catalogTokens(tools: readonly Tool[], length: number): number {
  const sample = spread(tools.length, SAMPLED_TOOLS).flatMap((index) => tools[index] ?? []);
  return (sum(sample, 'tokens') * length) / sum(sample, 'length');
}

const ofSize = (length: number): Json => ({
  tools: Array.from({ length }, (_, index) => ({ name: `get_report_${index + 1}` })),
});

export const oversizedCatalog: Rule = {
  id: 'oversized-catalog',
  code: 'AX4009',
  group: 'usable',
  severity: 'warning',
  summary: 'A server lists too many tools, or too many tokens of them.',
  rationale: `Anthropic reports that the choice of tool gets worse past 30 to 50 tools, and users run several servers at once. More than ${MOST_TOOLS} tools or ${count(NOTABLE_TOKENS, 'token')} is advice, and more than ${count(HARMFUL_TOKENS, 'token')} a warning. The token limits are our judgement, and the count is estimated from a sample.`,
  citations: [TOOL_SEARCH],
  remedy:
    'Merge tools that differ in one argument, drop those that are seldom needed, or let users switch on sets of tools.',
  examples: {
    bad: [ofSize(MOST_TOOLS + 1)],
    good: [example('get_report', 'Get one report by its number.', { number: { type: 'integer' } })],
  },
  checkCatalog({ tools, report, summariesOnly }) {
    const length = sum(tools, 'length');
    if (tools.length <= MOST_TOOLS && length <= NOTABLE_TOKENS) return;
    const tokens = catalogTokens(tools, length);
    if (tools.length <= MOST_TOOLS && tokens <= NOTABLE_TOKENS) return;
    const cost = summariesOnly ? '' : `, ${aboutTokens(tokens)} in all`;
    report({
      path: ['tools'],
      anchor: 'key',
      message: `The server lists ${count(tools.length, 'tool')}${cost}. That crowds the context, and models choose less well.`,
      severity: tokens > HARMFUL_TOKENS ? undefined : 'info',
    });
  },
};
