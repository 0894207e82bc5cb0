import { groupBy } from '../formats/lists.ts';
import { wordsOf } from '../lint/text/words.ts';
import { flipsToSettle } from './exact.ts';

export interface Splittable {
  case_id: string;
  request: string;
  /** Cases of one kind are shared out evenly. */
  kind: string;
  /** A better text could win it. */
  isWinnable: boolean;
}

/** The fewest held-out cases that can confirm a winner. */
export const LEAST_TO_CONFIRM = flipsToSettle(0, 0);

/**
 * The ids to keep from the drafting model: half of each kind or, of the winnable ones, as many as a
 * verdict needs if one is then left to draft from. Cases with one request stay on one side.
 */
export function holdOut(cases: readonly Splittable[]): Set<string> {
  const alike = [...groupBy(cases, ({ request }) => wordsOf(request).join(' ') || request).values()];
  const isWinnable = (own: Splittable[]): boolean => own.some((each) => each.isWinnable);
  const winnable = alike.filter(isWinnable);
  const others = groupBy(
    alike.filter((own) => !isWinnable(own)),
    ([first]) => first!.kind,
  );
  const half = Math.floor(winnable.length / 2);
  const held = [
    ...spread(winnable, winnable.length > LEAST_TO_CONFIRM ? Math.max(half, LEAST_TO_CONFIRM) : half),
    ...[...others.values()].flatMap((own) => spread(own, Math.floor(own.length / 2))),
  ];
  return new Set(held.flat().map(({ case_id }) => case_id));
}

/** From all over the list, as neighbours in a file are often alike. Never the first, unless all are taken. */
function spread<T>(items: readonly T[], amount: number): T[] {
  const taken = (upTo: number): number => Math.floor((upTo * amount) / items.length);
  return items.filter((_, at) => taken(at + 1) > taken(at));
}
