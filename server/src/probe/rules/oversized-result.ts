import { count } from '../../formats/words.ts';
import { textTokens } from '../../lint/tokens.ts';
import { about, answeredCalls, type ToolRule } from '../tools/trial.ts';

/** In tokens. */
export const TOO_LARGE = 25_000;
export const LARGE = 10_000;
const SAMPLE = 100_000;

export const oversizedResult: ToolRule = {
  id: 'oversized-result',
  code: 'AX8007',
  group: 'behaviour',
  severity: 'warning',
  summary: 'One result holds more text than a model should be given.',
  rationale:
    'A result stays in the context for the rest of the conversation, and some hosts cut it off. Past an estimated 25,000 tokens this is a warning, and past 10,000 advice. Images are not counted.',
  citations: [],
  remedy: 'Return a page by default, with a limit and a cursor, and only the fields that a model needs.',
  *judge(trial) {
    const sized = answeredCalls(trial).map((call) => {
      const text = call.reading.text || JSON.stringify(call.reading.data ?? '');
      // A token is at least a character.
      const tokens =
        text.length < LARGE ? 0 : textTokens(text.slice(0, SAMPLE)) * Math.max(1, text.length / SAMPLE);
      return { call, tokens };
    });
    const [largest] = sized.sort((a, b) => b.tokens - a.tokens);
    if (!largest || largest.tokens <= LARGE) return;
    const { call, tokens } = largest;
    yield {
      ...about(trial, call),
      severity: tokens > TOO_LARGE ? undefined : 'info',
      message: `${trial.tool.name} returns a ${tokens > TOO_LARGE ? 'huge' : 'large'} result, about ${count(Number(tokens.toPrecision(2)), 'token')}, when called ${call.how}. It crowds out the conversation, or the host cuts it off.`,
    };
  },
};
