import { advice } from '../../formats/advice.ts';
import type { Finding } from '../../formats/finding.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { findingOf } from '../finding.ts';
import { about, type Trial } from '../tools/trial.ts';

export const backendRefused: RuleInfo = {
  id: 'backend-refused',
  code: 'AX8014',
  group: 'behaviour',
  severity: 'warning',
  summary: "The server's backend answered a call with 401 or 429, so no more calls were made.",
  rationale:
    'Further calls would measure only the refusal, and could use up a quota or lock an account. The tools that were not reached are listed as not measured.',
  citations: [],
  remedy: `Give the server valid credentials ${advice({ terminal: 'with --env-file or --header', editor: 'under "env", "envFile" or "headers" in its declaration' })}.`,
};

/** One finding, however many calls were under way. */
export function judgeRefusals(trials: readonly Trial[]): Finding[] {
  for (const trial of trials) {
    const call = trial.calls.find(({ reading }) => reading?.backendRefusal);
    if (!call) continue;
    const isLimited = call.reading?.backendRefusal === 429;
    return [
      findingOf(backendRefused, {
        ...about(trial, call),
        message: `The backend of ${trial.tool.name} ${isLimited ? 'is rate-limiting the server (429)' : 'refuses the server as unauthorized (401)'}, so no more tools were called.`,
        remedy: isLimited ? 'Wait for the limit to lift, or point the server at a test backend.' : undefined,
      }),
    ];
  }
  return [];
}
