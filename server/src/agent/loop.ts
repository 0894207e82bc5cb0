import type { TrialEnd, TrialEvent } from '../formats/trial.ts';
import type { CallResult, Conversation, ModelCall } from './model.ts';

export type Ending = Omit<TrialEnd, 'type'>;
export type Recorder = (event: TrialEvent) => void;

/** Answers one call and records it. An ending means that the trial cannot go on. */
export type Dispatch = (call: ModelCall) => Promise<CallResult | Ending>;

/** Lets the model work until it answers in words. It mends no call and never asks again. */
export async function converse(
  conversation: Conversation,
  dispatch: Dispatch,
  turnCap: number,
  record: Recorder,
): Promise<Ending> {
  let results: CallResult[] = [];
  for (let turns = 0; turns < turnCap; turns++) {
    const answer = await conversation.next(results);
    if (answer.kind === 'cap') return { reason: 'spending-cap', message: answer.message };
    if (answer.kind === 'gave-up') return { reason: 'provider', message: answer.fault.message };
    record({ type: 'turn', ...answer.turn, calls: answer.calls.length });
    if (answer.calls.length === 0) return { reason: 'answer' };
    const outcome = await dispatchAll(answer.calls, dispatch);
    if (!Array.isArray(outcome)) return outcome;
    results = outcome;
  }
  return { reason: 'turn-cap', message: `There was no answer after ${turnCap} turns.` };
}

export async function dispatchAll(
  calls: readonly ModelCall[],
  dispatch: Dispatch,
): Promise<CallResult[] | Ending> {
  const results: CallResult[] = [];
  for (const call of calls) {
    const outcome = await dispatch(call);
    if ('reason' in outcome) return outcome;
    results.push(outcome);
  }
  return results;
}
