import { isOften, timesOf, type UseRule } from './rule.ts';

export const oftenPolled: UseRule = {
  id: 'often-polled',
  code: 'AX9805',
  group: 'use',
  severity: 'info',
  summary: 'Models call a tool again and again with the same arguments.',
  rationale:
    'Each poll costs a turn, with the whole conversation as input. The rule needs at least 3 polls, in at least three tenths of the calls. A tool that is meant to be repeated, such as one that steps or scrolls, can suppress it.',
  citations: [],
  remedy: 'Let the call wait for a change, up to a time-out, or say in the result when to ask again.',

  example: 'poll',
  judge({ name, calls }, { polls }) {
    if (!isOften(polls, calls, 0.3)) return undefined;
    return {
      message: `${name} was polled: ${timesOf(polls, calls, 'call')} only repeated the one before, which had a result.`,
    };
  },
};
