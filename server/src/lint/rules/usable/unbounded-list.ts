import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { parametersOf } from '../../text/parameters.ts';
import { verbsOf } from '../../text/verbs.ts';
import { singular, wordSet } from '../../text/words.ts';

/** Things that pile up. Lists of labels, databases or settings stay short. */
const GROWING =
  wordSet(`issue ticket message mail email log event commit record row document user customer contact
  order transaction invoice comment post task item file object note article product result run job story page node`);
const BOUNDS =
  /limit|max|top|count|size|page|cursor|offset|skip|first|last|tail|head|token|after|take|num|lines|^[nk]$/i;
const STATES_BOUND =
  /\b(?:at most|up to|first|top|latest|last|max(?:imum)?(?: of)?|limited to|newest) \d|\b(?:paginat|truncat|capped)/i;

export const unboundedList: Rule = {
  id: 'unbounded-list',
  code: 'AX4010',
  group: 'usable',
  severity: 'info',
  summary: 'A tool lists things that pile up, with no limit or cursor.',
  rationale:
    'It works on test data, then fills the context or is cut off by the host on a real account. Lists that stay short, such as labels, and tools that state a bound are left alone.',
  citations: [],
  remedy: 'Add a limit with a modest default, and a cursor. If the result is already capped, say so.',
  examples: {
    bad: [example('list_issues', 'List the issues of every project.')],
    good: [
      example('list_issues', 'List the issues of every project.', {
        limit: { type: 'integer', default: 20 },
      }),
    ],
  },
  checkTool({ tool, report, summariesOnly }) {
    const { named } = verbsOf(tool);
    if (summariesOnly || !named || !/^(?:list|search|find)$/.test(named.word)) return;
    const noun = named.object.at(-1) ?? '';
    if (singular(noun) === noun || !GROWING.has(singular(noun))) return;
    if (parametersOf(tool).some(({ name }) => BOUNDS.test(name)) || STATES_BOUND.test(tool.description))
      return;
    report({
      path: ['inputSchema'],
      anchor: 'key',
      message: `"${tool.name}" has no limit or cursor, so one call can fill the model's context with ${noun}.`,
    });
  },
};
