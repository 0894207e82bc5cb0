import { CONFIG_FILE } from '../../formats/names.ts';
import type { RunReason } from '../../formats/run-reasons.ts';
import { clip } from '../../formats/words.ts';
import { rightCallFailed } from '../rules/right-call-failed.ts';
import { schemaRejected } from '../rules/schema-rejected.ts';
import { wrongArguments } from '../rules/wrong-arguments.ts';
import { wrongFollowUp } from '../rules/wrong-follow-up.ts';
import { linesOf, succeeded, type Trace } from '../trace.ts';
import { blameOn, fails, holds, undecided, type Decision, type Judging, type Verdict } from './verdict.ts';

const LONGEST_MESSAGE = 300;
export const OUT_OF_TOKENS = `The model ran out of output tokens. Raise its max_output_tokens under "models" in ${CONFIG_FILE}.`;

/** Not evaluated where something other than the model or the server's tools cut the trial short. */
export function endingCheck(judging: Judging): Verdict {
  return { check: 'finished', assertion: 'The trial runs to its end.', ...judgeEnding(judging) };
}

function judgeEnding(judging: Judging): Decision {
  const { end, calls, lines } = judging.trace;
  const last = calls.at(-1);
  const cutBy = (reason: RunReason, otherwise: string): Decision =>
    undecided(clip(end?.message ?? otherwise, LONGEST_MESSAGE), reason);
  switch (end?.reason) {
    case 'answer':
      return judgeActivity(judging);
    case 'turn-cap': {
      const detail = `The model was still calling tools after ${judging.trace.turns.length} turns.`;
      const isLed = last?.result?.source === 'server';
      return fails(
        'turn-cap',
        detail,
        [lines, lines],
        isLed ? blameOn(wrongFollowUp, last, { detail: 'kept calling tools until the turn cap' }) : undefined,
      );
    }
    case 'malformed': {
      const call = calls.find(({ unparsable }) => unparsable !== undefined);
      // The schema is not at fault for a call that the model was not allowed to finish.
      if (judging.trace.turns.at(-1)?.stop === 'length')
        return fails('cut-off', OUT_OF_TOKENS, call && linesOf(call));
      const blame = call && blameOn(wrongArguments, call, { detail: 'was no JSON object' });
      return fails(
        'malformed-call',
        `The arguments for ${call?.route || 'a tool'} were no JSON object.`,
        call && linesOf(call),
        blame,
      );
    }
    case 'server': {
      const lost = calls.find(({ result }) => result?.lost);
      if (!lost) return cutBy('server-unavailable', 'The server could not be reached.');
      const blame = blameOn(rightCallFailed, lost, { detail: 'gave no answer to' });
      return fails('server-error', `The server gave no answer to ${lost.route}.`, linesOf(lost), blame);
    }
    case 'provider':
      return judgeProviderFault(judging.trace);
    case 'fixture':
      return cutBy('faulty-fixture', 'The fixture could not be set up.');
    case 'spending-cap':
      return cutBy('spending-cap', 'The spending cap was reached.');
    default:
      return cutBy('cancelled', 'The trial was stopped.');
  }
}

function judgeProviderFault({ providerFaults, end }: Trace): Decision {
  const fault = providerFaults.at(-1);
  const detail = clip(fault?.message ?? end?.message ?? 'The provider gave no answer.', LONGEST_MESSAGE);
  if (fault?.kind === 'schema-rejected') {
    const message = `The provider rejected ${fault.tool ?? "a tool's schema"}: ${detail}`;
    return fails('schema-rejected', message, [fault.line, fault.line], {
      rule: schemaRejected.id,
      tool: fault.tool,
      detail,
    });
  }
  const isPassing = !fault || fault.kind === 'outage' || fault.kind === 'rate-limit';
  return undecided(detail, isPassing ? 'provider-outage' : 'provider-refused');
}

/** Silence avoids every forbidden effect, and a case that expects nothing still wants a call to work. */
function judgeActivity({ trace, expected, faults, fixedCalls }: Judging): Decision {
  const { calls, answer, lines } = trace;
  if (calls.length + fixedCalls.length === 0 && !answer?.text.trim())
    return fails('nothing-happened', 'The model made no call and said nothing.');
  const expectsSomething = faults.length > 0 || Object.keys(expected).length > 0;
  return expectsSomething || fixedCalls.length > 0 || calls.length === 0 || calls.some(succeeded)
    ? holds([lines, lines])
    : fails('nothing-happened', 'No call succeeded, and the case expects nothing else.');
}
