import type { StateCheck } from '../../formats/case.ts';
import { matches } from '../match.ts';
import { resultFault, type ResultChecks } from '../result-checks.ts';
import { rightCallFailed } from '../rules/right-call-failed.ts';
import { unexpectedResult } from '../rules/unexpected-result.ts';
import { linesOf, mayChange, succeeded, type Exchange } from '../trace.ts';
import {
  blameOn,
  fails,
  holds,
  STUBBED,
  undecided,
  type Decision,
  type Judging,
  type Verdict,
} from './verdict.ts';

export function stateChecks(judging: Judging): Verdict[] {
  return (judging.expected.state ?? []).map((check) => ({
    check: `state:${check.tool}`,
    assertion: `Afterwards, ${check.tool} shows the expected state.`,
    ...(judging.stubbed ? STUBBED : judgeState(check, judging)),
  }));
}

function judgeState(check: StateCheck, { trace, progress }: Judging): Decision {
  const reading = trace.readings.find(
    (each) => each.tool === check.tool && matches({ equals: check.arguments ?? {} }, each.arguments),
  );
  if (!reading) {
    return undecided(
      `The state check with ${check.tool} was not recorded. Run the case against the server.`,
      'stale-cassette',
    );
  }
  if (reading.lost)
    return undecided(
      `The server gave no answer to the state check with ${check.tool}.`,
      'server-unavailable',
    );
  // An error holds none of what `result_excludes` names, and would pass.
  const fault = resultFault({ ...check, is_error: check.is_error ?? false }, reading);
  const lines: [number, number] = [reading.line, reading.line];
  if (fault === undefined) return holds(lines);
  const writer = progress.steps.findLast(
    ({ fit }) => fit?.complete && mayChange(fit.call) && succeeded(fit.call),
  )?.fit;
  const blame =
    writer &&
    blameOn(unexpectedResult, writer.call, { detail: `reported success, but ${check.tool} then ${fault}` });
  return fails('wrong-state', `Afterwards, ${check.tool} ${fault}.`, lines, blame);
}

export function fixedCallChecks({ fixedCalls, trace, expected }: Judging): Verdict[] {
  const expectsMore = Object.keys(expected).length > 0;
  return fixedCalls.map((fixed, index) => {
    const isBare = [fixed.is_error, fixed.result_contains, fixed.result_excludes, fixed.result].every(
      (check) => check === undefined,
    );
    return {
      check: `fixed:${fixed.tool}`,
      assertion: `${fixed.tool} answers as the case expects.`,
      // A call that sets the scene must work, or a refusal that follows would prove nothing.
      ...judgeFixed(isBare && !expectsMore ? { is_error: false } : fixed, trace.calls[index]),
    };
  });
}

function judgeFixed(checks: ResultChecks, call: Exchange | undefined): Decision {
  if (!call?.result) return fails('missing-call', 'The trial ended before this call was answered.');
  const { route, result } = call;
  const lines = linesOf(call);
  if (result.source === 'stub') return STUBBED;
  if (result.source === 'blocked') return fails('write-blocked', `The call to ${route} was blocked.`, lines);
  if (result.lost) {
    return fails(
      'server-error',
      `${route} gave no answer.`,
      lines,
      blameOn(rightCallFailed, call, { detail: 'gave no answer to' }),
    );
  }
  const detail = resultFault(checks, result);
  return detail === undefined
    ? holds(lines)
    : fails('wrong-result', `${route} ${detail}.`, lines, blameOn(unexpectedResult, call, { detail }));
}
