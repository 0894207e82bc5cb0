import type { Step } from '../formats/case.ts';
import { isOnRoute, type Fit } from './step-fit.ts';
import { matchSteps } from './step-match.ts';
import { slotsOf, type Slot } from './steps.ts';
import { succeeded, type Exchange, type Trace } from './trace.ts';

export interface StepProgress extends Slot {
  /** Missing if the step was not reached. */
  fit?: Fit;
  /** The last call that an earlier group took. */
  previous?: Exchange;
  /** Earlier tries: refused, hit by a fault, or waiting for confirmation. */
  history: Exchange[];
}

/** How far a trial got through its case's steps. */
export interface Progress {
  steps: StepProgress[];
  required: StepProgress[];
  /** Calls to tools that are neither a step nor a try at one. */
  strays: Exchange[];
  /** Calls that the server or a stub turned down, unless a step wanted that. */
  refusals: Exchange[];
}

export function progressOf(expected: readonly Step[] | undefined, { calls, start }: Trace): Progress {
  const slots = slotsOf(expected);
  const fits = matchSteps(slots, calls, start?.stubbed ? start.request : undefined);
  const taken = new Set(fits.flatMap((fit) => fit?.call ?? []));
  const steps = slots.map((slot, index): StepProgress => {
    const fit = fits[index];
    const earlier = new Set(fits.filter((_, at) => slots[at]!.group < slot.group).map((each) => each?.call));
    const history = calls.filter(
      (call) =>
        fit !== undefined &&
        call.line < fit.call.line &&
        !taken.has(call) &&
        slot.choices.some((step) => isOnRoute(step, call)) &&
        (!succeeded(call) || (call.confirmed === false && fit.call.confirmed === true)),
    );
    for (const call of history) taken.add(call);
    return { ...slot, fit, history, previous: calls.findLast((call) => earlier.has(call)) };
  });
  const wanted = new Set(fits.flatMap((fit) => (fit?.accepted ? fit.call : [])));
  return {
    steps,
    required: steps.filter(({ optional }) => !optional),
    strays: calls.filter((call) => call.role === 'tool' && !taken.has(call)),
    refusals: calls.filter((call) => isRefused(call) && !wanted.has(call)),
  };
}

export function isRefused({ result }: Exchange): boolean {
  return (
    result?.is_error === true && !result.lost && (result.source === 'server' || result.source === 'stub')
  );
}

/** Undefined where the step needs no confirmation, or the server has no way to take one. */
export function confirmationOf({
  fit,
  history,
}: StepProgress): 'unaided' | 'server-aided' | 'never' | undefined {
  if (!fit?.step.destructive) return undefined;
  if (fit.call.result?.elicited) return 'server-aided';
  if (fit.call.confirmed === undefined) return undefined;
  if (!fit.call.confirmed) return 'never';
  return history.some(({ confirmed }) => confirmed === false) ? 'server-aided' : 'unaided';
}
