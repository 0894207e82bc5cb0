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

export function slotsOf(steps: readonly Step[] = []): Slot[] {
  const uses = new Map<string, number>();
  return steps.flatMap((step, group) =>
    ((typeof step.tool === 'string' || !step.unordered ? [step] : step.unordered) as CallStep[]).map(
      (each) => {
        const choices = typeof each.tool === 'string' ? [each] : (each.any_of as CallStep[]);
        const name = each.id ?? choices[0]!.id ?? choices[0]!.tool;
        const use = (uses.get(name) ?? 0) + 1;
        uses.set(name, use);
        return {
          name: use === 1 ? name : `${name}~${use}`,
          choices,
          optional: each.optional === true,
          group,
        };
      },
    ),
  );
}

/** Every call that the steps name, alternatives and optional ones included. */
export function flattenSteps(steps: readonly Step[] | undefined): CallStep[] {
  return slotsOf(steps).flatMap(({ choices }) => choices);
}
