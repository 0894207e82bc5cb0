import { isSearch } from '../tools/calls.ts';
import {
  about,
  answeredCalls,
  isInvalid,
  succeeded,
  type ToolRule,
  type Trial,
  type AnsweredCall,
} from '../tools/trial.ts';

const NOTHING =
  /\b(?:no|zero|0) (?:[\w-]+ ){0,3}(?:results?|match(?:es)?|hits)\b|\bno (?:[\w-]+ ){0,3}(?!credentials|keys|tokens|permissions|access)\w+s (?:were |was )?(?:found|match|exist|available|yet)|\bno matching\b|\b(?:nothing|none) (?:[\w-]+ ){0,4}(?:found|match)|\b(?:found|matche[sd]) nothing|(?:not|n't) (?:find|match) any|empty result|^\s*\[\]\s*$/i;

export const saysNothingMatched = (text: string): boolean => NOTHING.test(text.slice(0, 400));

/** An error that only says that a search or a list is empty. */
export function isEmptyAsError(trial: Trial, call: AnsweredCall): boolean {
  if (!call.reading.flagged || isInvalid(call)) return false;
  if (call.kind !== 'no-match') return isSearch(trial.tool) && saysNothingMatched(call.reading.text);
  if (saysNothingMatched(call.reading.text)) return true;
  // With another query the same call worked, so it is the query that found nothing.
  return (
    isSearch(trial.tool) &&
    trial.calls.some(succeeded) &&
    /\bnot found\b|\bno\b.{0,40}\bfound\b/i.test(call.reading.text)
  );
}

export const emptyResultAsError: ToolRule = {
  id: 'empty-result-as-error',
  code: 'AX0142',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A search or list that matches nothing comes back as an error.',
  rationale:
    'A model takes an error for a broken tool: it retries, or tells the user that the search failed, when the true answer is "there are none". A lookup of one id that does not exist may fail.',
  citations: [],
  remedy: 'Return an empty result of the usual shape, without "isError", and say that nothing matched.',
  *judge(trial) {
    const call = answeredCalls(trial).findLast((each) => isEmptyAsError(trial, each));
    if (!call) return;
    yield {
      ...about(trial, call),
      message: `${trial.tool.name} sends an empty result as an error when nothing matches, so a model takes the tool for broken and retries.`,
    };
  },
};
