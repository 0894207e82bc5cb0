import { successors } from '../tally.ts';
import { isOften, timesOf, type UseRule } from './rule.ts';

export const givenUpForSibling: UseRule = {
  id: 'given-up-for-sibling',
  code: 'AX9803',
  group: 'use',
  severity: 'warning',
  summary:
    'Models try a tool, get nothing from it, and go on to another tool of the same server that serves.',
  rationale:
    "The first tool's description promises what the second delivers. The rule counts requests in which the first never gave a result, and needs the same sibling at least 3 times, after at least a tenth of the calls. A tool that must come first, and is followed by a successful call of the one that failed, is left alone.",
  citations: [],
  remedy: 'Say in the description what this tool is not for, and name the tool that is.',
  isAboutDescription: true,
  example: 'instead',
  judge({ name, server, calls }, { rescuers }) {
    const sibling = successors(rescuers).find((each) => each.server === server);
    if (!sibling || !isOften(sibling.count, calls, 0.1)) return undefined;
    return {
      message: `${name} gave an error or nothing in ${timesOf(sibling.count, calls, 'call')}, and the model got its result from ${sibling.name} instead.`,
    };
  },
};
