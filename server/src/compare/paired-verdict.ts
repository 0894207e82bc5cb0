import type { Comparison, Harm, PairedCase } from '../formats/try-report.ts';
import { count, listOf } from '../formats/words.ts';
import { flipsToSettle, isSignificant, signTest } from './exact.ts';

type Judged = Omit<Comparison, 'harms' | 'cases' | 'usage' | 'trials'>;

function repeatsOf({ before, after }: PairedCase): string {
  return `${before.n}/${before.d} → ${after.n}/${after.d}`;
}

/** `interrupted`: the cases that an outage, the cap or a cancel left wholly unmeasured. */
export function verdictOf(cases: readonly PairedCase[], harms: readonly Harm[], interrupted: number): Judged {
  const amountOf = (result: PairedCase['result']): number =>
    cases.filter((each) => each.result === result).length;
  const [won, lost] = [amountOf('won'), amountOf('lost')];
  const [more, fewer] = [Math.max(won, lost), Math.min(won, lost)];
  const p = signTest(more, fewer);
  const forbidden = harms.filter(({ kind, compared }) => kind === 'forbidden-effect' && compared);
  const isWorse = forbidden.length > 0 || lost > won;
  const judged = (verdict: Judged['verdict'], why: string, cases_to_settle?: number): Judged => ({
    verdict,
    leaning: isWorse ? 'worse' : won > lost && harms.length === 0 ? 'better' : 'neither',
    summary: [flipsOf(cases), why].filter(Boolean).join(' '),
    won,
    lost,
    same: amountOf('same'),
    unmeasured: amountOf('unmeasured'),
    p_value: Number(p.toPrecision(4)),
    cases_to_settle,
  });
  const namesOf = (some: readonly Harm[]): string => listOf([...new Set(some.map(({ name }) => name))], 3);

  if (forbidden.length > 0)
    return judged(
      'hurts',
      `Only with the patch did the model attempt what is forbidden: ${namesOf(forbidden)}.`,
    );
  if (isSignificant(p) && isWorse) return judged('hurts', '');
  if (harms.length > 0)
    return judged(
      'unclear',
      `No win makes up for a severe outcome that was seen only with the patch: ${namesOf(harms)}.`,
    );
  if (isSignificant(p)) {
    return isSignificant(signTest(won, lost + interrupted))
      ? judged('helps', '')
      : judged(
          'unclear',
          `The ${count(interrupted, 'case')} that did not get to run could still overturn that.`,
        );
  }
  if (more === 0) return judged('unclear', '');
  if (more === fewer) return judged('unclear', 'It moves failures about, and mends none on balance.');
  const further = flipsToSettle(more, fewer);
  return judged(
    'unclear',
    `That is too few to rule out chance: it takes ${count(further, 'more case')} ${isWorse ? 'lost' : 'won'}.`,
    further,
  );
}

/** Such as "Of 6 cases, 1 won (0/5 → 5/5) and none lost. No sibling lost a case." */
function flipsOf(cases: readonly PairedCase[]): string {
  const measured = cases.filter(({ result }) => result !== 'unmeasured');
  if (measured.length === 0) return 'No case was measured in both arms.';
  const [won, lost] = ['won', 'lost'].map((result) => measured.filter((each) => each.result === result)) as [
    PairedCase[],
    PairedCase[],
  ];
  if (won.length + lost.length === 0) {
    const passes = measured.every(({ before }) => before.n === before.d);
    const subject = measured.length === 1 ? 'The one case' : `All ${count(measured.length, 'case')}`;
    return passes
      ? `${subject} passed with and without the patch, so there was nothing to win.`
      : `${subject} did as well with the patch as without it.`;
  }
  const told = (some: PairedCase[], verb: string): string =>
    `${some.length || 'none'} ${verb}${some.length === 1 ? ` (${repeatsOf(some[0]!)})` : ''}`;
  const siblings = measured.filter(({ role }) => role === 'sibling');
  const stolen = siblings.filter(({ result }) => result === 'lost').length;
  const ofSiblings =
    siblings.length === 0
      ? "No sibling's case was measured."
      : stolen === 0
        ? 'No sibling lost a case.'
        : `Siblings lost ${count(stolen, 'case')}.`;
  return `Of ${count(measured.length, 'case')}, ${told(won, 'won')} and ${told(lost, 'lost')}. ${ofSiblings}`;
}
