import type { CallStep, Step } from '../formats/case.ts';

/** One place in a case's `calls`, which any one of its choices fills. */
export interface Slot {
  /** What `from` calls it; unique in its case. */
  name: string;
  choices: CallStep[];
  optional: boolean;
  /** Slots of one group come in any order, and groups in theirs. */
  group: number;
}

/** The second "a" becomes "a~2". */
export function uniqueNames(names: readonly string[]): string[] {
  const uses = new Map<string, number>();
  return names.map((name) => {
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use === 1 ? name : `${name}~${use}`;
  });
}

export function slotsOf(steps: readonly Step[] = []): Slot[] {
  // Users may add fields, which keeps TypeScript from telling the kinds of step apart.
  const slots = steps.flatMap((step, group) =>
    ((step.tool === undefined && step.unordered ? step.unordered : [step]) as CallStep[]).map((each) => {
      const choices = each.tool === undefined ? (each.any_of as CallStep[]) : [each];
      return {
        name: each.id ?? choices[0]!.id ?? choices[0]!.tool,
        choices,
        optional: each.optional === true,
        group,
      };
    }),
  );
  const names = uniqueNames(slots.map(({ name }) => name));
  return slots.map((slot, index) => ({ ...slot, name: names[index]! }));
}

/** Every call that the steps name, alternatives and optional ones included. */
export function flattenSteps(steps: readonly Step[] | undefined): CallStep[] {
  return slotsOf(steps).flatMap(({ choices }) => choices);
}
