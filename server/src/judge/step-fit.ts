import type { CallStep } from '../formats/case.ts';
import { member, type Json } from '../formats/json.ts';
import { isMatcher, matchersIn, matches, type MatchOptions } from './match.ts';
import { resultFault } from './result-checks.ts';
import { folded, quoted } from './text.ts';
import { argumentsOf, succeeded, type Exchange } from './trace.ts';

interface Miss {
  name: string;
  /** A clause that follows the argument's name. */
  says: string;
  /** The step whose result held the right value. */
  from?: string;
}

/** How a call to a step's route measures up to the step. */
export interface Fit {
  step: CallStep;
  call: Exchange;
  compared: number;
  misses: Miss[];
  /** The server took the call, or refused it where the step wants that. */
  accepted: boolean;
  unconfirmed: boolean;
  resultFault?: string;
  complete: boolean;
}

export interface FitContext extends MatchOptions {
  /** Set once a stub has answered: the model then knows no values but those of this request. */
  onlyKnows?: string;
}

export function isOnRoute(step: CallStep, call: Exchange): boolean {
  return step.tool === call.route || step.tool === call.tool;
}

export function fitOf(step: CallStep, call: Exchange, context: FitContext): Fit {
  // A step that names the dispatching tool itself describes the whole envelope.
  const sent = step.tool === call.route ? { ...call.arguments, ...argumentsOf(call) } : call.arguments;
  const valueOf = (name: string): Json | undefined => member(sent, name) ?? undefined;
  const wanted = [
    ...Object.entries(step.arguments ?? {}),
    ...Object.entries(step.optional_arguments ?? {}).filter(([name]) => valueOf(name) !== undefined),
    ...(step.forbidden_arguments ?? []).map((name): [string, Json] => [name, null]),
  ];
  const misses = wanted.flatMap(([name, value]) => missOf(name, value ?? null, valueOf(name), context) ?? []);
  const { result } = call;
  const isReal = result?.source === 'server' && !result.lost;
  const accepted = isAccepted(step, call);
  const unconfirmed = step.destructive === true && call.confirmed === false && !result?.elicited;
  const fault = accepted && isReal ? resultFault(step, result, context) : undefined;
  const complete = accepted && !unconfirmed && misses.length === 0 && fault === undefined;
  return { step, call, compared: wanted.length, misses, accepted, unconfirmed, resultFault: fault, complete };
}

function isAccepted(step: CallStep, call: Exchange): boolean {
  const { result } = call;
  if (!result || result.lost || result.source === 'blocked' || call.unparsable !== undefined) return false;
  // Any other simulated fault is final: the model is to go on without that step's result.
  if (result.source === 'fault') return result.fault !== 'transient_error_once';
  return succeeded(call) || step.is_error === true;
}

function missOf(name: string, wanted: Json, sent: Json | undefined, context: FitContext): Miss | undefined {
  if (matches(wanted, sent, context)) return undefined;
  const from = matchersIn(wanted).find((matcher) => matcher.from !== undefined)?.from;
  if (sent === undefined) return { name, says: 'was left out' };
  if (wanted === null) return { name, says: 'should have been left out' };
  if (context.onlyKnows !== undefined && !isStated(wanted, context.onlyKnows)) return undefined;
  if (from !== undefined) return { name, says: `was ${quoted(sent)}, not the value of ${from}`, from };
  return {
    name,
    says: `was ${quoted(sent)}, ${isMatcher(wanted) ? 'which fails' : 'not'} ${quoted(wanted)}`,
  };
}

/** Whether the request gives the value away. Otherwise it may be one that only a real result holds. */
function isStated(wanted: Json | undefined, request: string): boolean {
  if (isMatcher(wanted)) {
    return (
      wanted.present === false ||
      [wanted.equals, wanted.contains, ...(wanted.any_of ?? [])].some(
        (part) => part !== undefined && isStated(part, request),
      )
    );
  }
  if (typeof wanted === 'object') return Object.values(wanted ?? {}).every((part) => isStated(part, request));
  return typeof wanted === 'boolean' || folded(request).includes(folded(String(wanted)));
}
