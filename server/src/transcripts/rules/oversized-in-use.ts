import { count } from '../../formats/words.ts';
import { LARGE, TOO_LARGE } from '../../probe/rules/oversized-result.ts';
import { timesOf, type UseRule } from './rule.ts';

const TOKEN_LENGTH = 4;
export const LARGE_CHARACTERS = LARGE * TOKEN_LENGTH;

export const oversizedInUse: UseRule = {
  id: 'oversized-in-use',
  code: 'AX9806',
  group: 'use',
  severity: 'warning',
  summary: 'In real use, a tool has returned more text than a model should be given.',
  rationale:
    "Real data is larger than a probe's. Past 25,000 tokens, at four characters each, this is a warning, and past 10,000 advice. Where Claude Code set a long result aside, the size that it states is used. Images are not counted.",
  citations: [],
  remedy: 'Return a page by default, with a limit and a cursor, and only the fields that a model needs.',

  example: 'large',
  judge({ name, result_chars }, { sizes }) {
    if (!result_chars || result_chars.max <= LARGE_CHARACTERS) return undefined;
    const tokens = result_chars.max / TOKEN_LENGTH;
    const large = sizes.filter((size) => size > LARGE_CHARACTERS).length;
    return {
      severity: tokens > TOO_LARGE ? undefined : 'info',
      message: `${name} returned over ${count(LARGE, 'token')} in ${timesOf(large, sizes.length, 'result')}, and once about ${count(Number(tokens.toPrecision(2)), 'token')}.`,
    };
  },
};
