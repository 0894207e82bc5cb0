import type { ComponentChildren, VNode } from 'preact';
import { groupBy } from '../../../../server/src/formats/lists.ts';
import type { ArmUsage, Comparison, PairedCase } from '../../../../server/src/formats/try-report.ts';
import { count, dollars } from '../../../../server/src/formats/words.ts';
import { Button, Icon, usePaged } from '../../controls/button.tsx';
import type { JobView } from '../../job-view.ts';
import { reasonText, showTrace, type Slot } from '../runs/board.ts';
import { Mark, moveFocus } from '../runs/grid.tsx';
import { sendToRuns } from '../runs/store.ts';
import type { Proof } from './versions.ts';

const PAGE = 100;
const MARKS_IN_CELL = 6;
const VERDICTS = {
  helps: ['pass', 'Helps'],
  hurts: ['error', 'Hurts'],
  unclear: ['question', 'Unclear'],
} as const;
const BASES = {
  'held-out': 'on cases that its author never saw',
  shown: 'on the cases that chose the winner, which prove nothing',
};
const RESULTS = { lost: 'arrow-down', won: 'arrow-up', unmeasured: 'circle-slash', same: undefined } as const;
const ORDER = Object.keys(RESULTS);

export function Verdict({ proof, children }: { proof: Proof; children?: ComponentChildren }): VNode {
  const { comparison, basis, chosenBy, gap } = proof;
  const { verdict, leaning, summary } = comparison;
  const [icon, word] = VERDICTS[verdict];
  const asides = [
    verdict === 'unclear' && leaning !== 'neither' && `leaning ${leaning}`,
    basis && BASES[basis],
  ];
  return (
    <section class={`patch-verdict ${verdict}`} aria-label="Verdict">
      <Icon name={icon} />
      <div>
        <p role="status">
          <strong>{word}</strong> <span class="muted">{asides.filter(Boolean).join(', ')}</span>
        </p>
        <p>{summary}</p>
        {chosenBy && (
          <p class="muted">
            On the cases that chose it, it won {chosenBy.won} and lost {chosenBy.lost}.
          </p>
        )}
        {gap && <p class="muted">Not all was measured. {gap}</p>}
        {children}
      </div>
    </section>
  );
}

export function ProvenCases({ proof: { job, comparison, chosenBy } }: { proof: Proof }): VNode {
  const table = (each: Comparison, title?: string): VNode => (
    <Cases
      job={job}
      title={title}
      comparison={each}
      slots={each.trials.map((report) => ({ ...report, report, isStarted: true }))}
    />
  );
  if (!chosenBy) return table(comparison);
  return (
    <>
      {table(comparison, 'Held-out case')}
      {table(chosenBy, 'Case that chose it')}
    </>
  );
}

/** Each case's repeats in both arms: as they come in, and at the end with what flipped first. */
export function Cases({
  job,
  slots,
  comparison,
  title = 'Case',
}: {
  title?: string;
  job: JobView;
  slots: Slot[];
  comparison?: Comparison;
}): VNode {
  const byCase = groupBy(slots, ({ case_id }) => case_id);
  const harms = groupBy(comparison?.harms ?? [], ({ case_id }) => case_id);
  const rank = ({ case_id, result }: PairedCase): number => (harms.has(case_id) ? -1 : ORDER.indexOf(result));
  const rows: (Partial<PairedCase> & { case_id: string })[] =
    comparison?.cases.toSorted((a, b) => rank(a) - rank(b)) ??
    [...byCase.keys()].map((case_id) => ({ case_id }));
  const { shown, more } = usePaged(rows, PAGE);
  return (
    <>
      <table
        class="run-grid compared patch-cases"
        aria-label={`${title}: before and after`}
        onKeyDown={moveFocus}
      >
        <thead>
          <tr>
            <td class="tick" />
            <th scope="col">{title}</th>
            <th scope="col">Before</th>
            <th scope="col">After</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ case_id, result, role, message, before, after }, at) => {
            const arms = groupBy(byCase.get(case_id) ?? [], ({ arm }) => (arm === 'before' ? arm : 'after'));
            const [without = [], withIt = []] = [arms.get('before'), arms.get('after')];
            const harm = harms.get(case_id)?.map(({ name }) => reasonText(name));
            const icon = harm ? 'flame' : result && RESULTS[result];
            const asides = [
              harm && [...new Set(harm)].join(', '),
              role === 'sibling' && role,
              result !== 'same' && message,
            ];
            return (
              <tr key={case_id}>
                <td class="tick">{icon && <Icon name={icon} label={harm ? 'New harm' : result} />}</td>
                <th scope="row">
                  <button
                    type="button"
                    tabIndex={at === 0 ? 0 : -1}
                    title={`Go to the case\n${message ?? ''}`}
                    onClick={() => sendToRuns({ type: 'openCase', case_id })}
                  >
                    <span>{case_id}</span>
                    <span class="muted">{asides.filter(Boolean).join(' · ')}</span>
                  </button>
                </th>
                <Repeats job={job} slots={without} twins={withIt} rate={before} />
                <Repeats job={job} slots={withIt} twins={without} rate={after} />
              </tr>
            );
          })}
        </tbody>
      </table>
      {more && <p class="more">{more}</p>}
      {comparison && <p class="run-notes muted">{usageText(comparison.usage)}</p>}
    </>
  );
}

interface RepeatsProps {
  job: JobView;
  slots: Slot[];
  /** The same trials in the other arm. */
  twins: Slot[];
  rate?: PairedCase['before'];
}

function Repeats({ job, slots, twins, rate }: RepeatsProps): VNode {
  const keyOf = ({ model, repeat }: Slot): string => `${model} ${repeat}`;
  const others = new Map(twins.map((twin) => [keyOf(twin), twin.report?.outcome]));
  const hasFlipped = (slot: Slot): boolean => slot.report?.outcome !== others.get(keyOf(slot));
  // Of many repeats, those that flipped are the ones worth opening.
  const marks =
    slots.length > MARKS_IN_CELL && rate ? slots.toSorted((a, b) => +hasFlipped(b) - +hasFlipped(a)) : slots;
  return (
    <td>
      <div class="marks">
        {rate && rate.d > 0 && <span class="rate">{`${rate.n}/${rate.d}`}</span>}
        {marks.slice(0, MARKS_IN_CELL).map((slot) => (
          <Mark key={keyOf(slot)} job={job} slot={slot} />
        ))}
      </div>
    </td>
  );
}

/** The first pair that went one way without the patch and the other way with it. */
export function FirstFlip({ proof: { job, comparison } }: { proof: Proof }): VNode | null {
  const flipped = comparison.cases.filter(({ result }) => result === 'won' || result === 'lost');
  const id =
    comparison.harms[0]?.case_id ?? (flipped.find(({ result }) => result === 'lost') ?? flipped[0])?.case_id;
  const pairs = groupBy(
    comparison.trials.filter(({ case_id }) => case_id === id),
    ({ model, repeat }) => `${model} ${repeat}`,
  );
  const pair =
    [...pairs.values()].find(([one, other]) => other && one!.outcome !== other.outcome) ??
    [...pairs.values()][0];
  if (!pair) return null;
  return (
    <>
      {pair
        .toSorted((a, b) => +(b.arm === 'before') - +(a.arm === 'before'))
        .map((trial) => (
          <Button
            key={trial.arm}
            look="link"
            icon="list-tree"
            title="Show its trace"
            onClick={() => showTrace(job, trial)}
          >
            {id} {trial.arm === 'before' ? 'before' : 'after'}
          </Button>
        ))}
    </>
  );
}

function usageText({ before, after }: Record<'before' | 'after', ArmUsage>): string {
  const number = (amount: number): string => amount.toLocaleString('en');
  return [
    `${before.passed.n} → ${after.passed.n} of ${count(after.passed.d, 'trial')} passed`,
    `${number(before.tool_calls)} → ${count(after.tool_calls, 'call')}`,
    `${number(before.tokens)} → ${count(after.tokens, 'token')}`,
    before.cost_usd && after.cost_usd && `${dollars(before.cost_usd)} → ${dollars(after.cost_usd)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
