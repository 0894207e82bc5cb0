import { InputError } from '../formats/errors.ts';
import { valueAt, type Json } from '../formats/json.ts';
import { matchersIn } from './match.ts';
import { fitOf, isOnRoute, type Fit } from './step-fit.ts';
import type { Slot } from './steps.ts';
import { valueOf, type Exchange } from './trace.ts';

/** Only a large unordered group has more ways to be filled; the best so far are then kept. */
const MOST_WAYS = 400;

/** A way to give the calls so far to the slots. */
interface Way {
  fits: (Fit | undefined)[];
  group: number;
  /** In order of importance: required steps complete, required steps reached, optional ones, arguments. */
  merit: number[];
}

/** The slot that a `from` names, and the path into its result. A route's name may hold dots too. */
export function sourceOf(reference: string, slots: readonly Slot[]): { slot: number; path: string[] } {
  const parts = reference.split('.');
  for (let length = parts.length; length > 0; length--) {
    const name = parts.slice(0, length).join('.');
    const slot = slots.findIndex((each) => each.name === name);
    const choice = slots.findIndex(({ choices }) => choices.some(({ id, tool }) => (id ?? tool) === name));
    if (slot >= 0 || choice >= 0) return { slot: slot >= 0 ? slot : choice, path: parts.slice(length) };
  }
  throw new InputError(`"from": "${reference}" names no step of the case.`);
}

function sourcesOf({ choices }: Slot, slots: readonly Slot[]): number[] {
  return choices
    .flatMap((step) => [...Object.values({ ...step.arguments, ...step.optional_arguments }), step.result])
    .flatMap(matchersIn)
    .flatMap(({ from }) => (from === undefined ? [] : sourceOf(from, slots).slot));
}

function compare(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((amount, at) => amount !== b[at]);
  return index < 0 ? 0 : a[index]! - b[index]!;
}

function meritOf({ complete, compared, misses, accepted }: Fit, optional: boolean): number[] {
  if (optional) return [0, 0, 1, 0, 0];
  return [Number(complete), 1, 0, compared - misses.length, Number(accepted)];
}

/**
 * The best order-preserving match: for each slot, the call that completes it, or else the nearest miss on
 * its route. Of equal matches the earliest wins. `stubbedRequest` is the request of a trial with stubs.
 */
export function matchSteps(
  slots: readonly Slot[],
  calls: readonly Exchange[],
  stubbedRequest?: string,
): (Fit | undefined)[] {
  const sources = slots.map((slot) => sourcesOf(slot, slots));
  const cited = new Set(sources.flat());
  // What has been chosen matters later only within the open group, and where a `from` looks back.
  const futureOf = ({ fits, group }: Way): string =>
    `${group}:${fits.map((fit, at) => (cited.has(at) ? fit?.call.line : slots[at]!.group === group && fit ? '+' : '')).join()}`;

  const firstStub = [...calls, undefined].findIndex((call) => call?.result?.source !== 'server');
  let ways: Way[] = [{ fits: slots.map(() => undefined), group: 0, merit: [0, 0, 0, 0, 0] }];
  calls.forEach((call, position) => {
    const next = new Map(ways.map((way) => [futureOf(way), way]));
    const onlyKnows = position > firstStub ? stubbedRequest : undefined;
    slots.forEach((slot, index) => {
      const choices = slot.choices.filter((step) => isOnRoute(step, call));
      if (choices.length === 0) return;
      let fit: Fit | undefined;
      for (const way of ways) {
        if (slot.group < way.group || way.fits[index]) continue;
        if (!fit || sources[index]!.length > 0) {
          const resolve = (reference: string): Json | undefined => produced(reference, slots, way);
          fit = choices
            .map((step) => fitOf(step, call, { resolve, onlyKnows }))
            .reduce((best, each) => (compare(meritOf(each, false), meritOf(best, false)) > 0 ? each : best));
        }
        if (slot.optional && !fit.complete) continue;
        const merit = meritOf(fit, slot.optional).map((amount, at) => amount + way.merit[at]!);
        const longer = { fits: way.fits.with(index, fit), group: slot.group, merit };
        const future = futureOf(longer);
        const rival = next.get(future);
        if (!rival || compare(merit, rival.merit) > 0) next.set(future, longer);
      }
    });
    ways = [...next.values()].sort((a, b) => compare(b.merit, a.merit)).slice(0, MOST_WAYS);
  });
  return ways[0]!.fits;
}

function produced(reference: string, slots: readonly Slot[], { fits }: Way): Json | undefined {
  const { slot, path } = sourceOf(reference, slots);
  const result = fits[slot]?.call.result;
  return result && valueAt(valueOf(result), path);
}
