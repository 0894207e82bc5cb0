import type { VNode } from 'preact';
import type { ListedCase } from '../../../../server/src/formats/inspector/runs.ts';
import { count } from '../../../../server/src/formats/words.ts';
import { Icon, usePaged } from '../../controls/button.tsx';
import { Search } from '../../controls/fields.tsx';
import { OUTCOME_LOOKS } from '../../controls/outcomes.ts';
import type { JobView } from '../../job-view.ts';
import { useKept } from '../../state.ts';
import { boardOf, isModel, reasonText, showTrace, type Board, type Slot } from './board.ts';
import { shortName } from './shared.tsx';
import { sendToRuns } from './store.ts';

const PAGE = 100;
const FILTERED_FROM = 12;
const MARKS_IN_CELL = 10;
const STEPS: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface GridProps {
  cases: ListedCase[];
  job?: JobView;
  unticked: ReadonlySet<string>;
  /** Without it there is no next run: no ticks, and a case leads to its trace. */
  setUnticked?(ids: string[]): void;
}

/** The cases, to tick for the next run, each with its trials in the last. */
export function Grid({ cases, job, unticked, setUnticked }: GridProps): VNode {
  const board = job && boardOf(job);
  const listed = new Set(cases.map(({ case_id }) => case_id));
  const gone = [...(board?.byCase.keys() ?? [])].filter((id) => !listed.has(id));
  const [typed, setFilter] = useKept('runs.filter', '');
  const hasFilter = cases.length > FILTERED_FROM;
  const all = [...cases, ...gone.map((case_id): Partial<ListedCase> => ({ case_id }))];
  const rows = hasFilter && typed ? all.filter((row) => matches(row, board, typed)) : all;
  const { shown, more } = usePaged(rows, PAGE);
  const inView = new Set(rows.flatMap(({ case_id = '' }) => (listed.has(case_id) ? case_id : [])));
  const columns = board?.plan ? (board.models.length > 0 ? board.models : ['']) : [];
  const ticked = [...inView].filter((id) => !unticked.has(id)).length;
  const tick = (id: string, on: boolean): void =>
    setUnticked?.(on ? [...unticked].filter((each) => each !== id) : [...unticked, id]);

  return (
    <>
      {hasFilter && (
        <div class="run-filter">
          <Search label="Filter by id, request, category or outcome" value={typed} set={setFilter} />
          {rows.length < cases.length && (
            <span class="muted" role="status">
              {rows.length} of {count(cases.length, 'case')}
            </span>
          )}
        </div>
      )}
      <table class="run-grid" aria-label="Cases" onKeyDown={moveFocus}>
        <thead>
          <tr>
            {setUnticked && (
              <td class="tick">
                <input
                  type="checkbox"
                  aria-label="All cases"
                  title="The arrow keys move about the table"
                  checked={ticked > 0 && ticked === inView.size}
                  indeterminate={ticked > 0 && ticked < inView.size}
                  onChange={(event) =>
                    setUnticked([...listed].filter((id) => !(event.currentTarget.checked && inView.has(id))))
                  }
                />
              </td>
            )}
            <th scope="col">Case</th>
            {columns.map((model) => (
              <th key={model} scope="col" class="model" title={model}>
                {shortName(model) || 'Result'}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ case_id: id = '', request }, at) => {
            const slots = board?.byCase.get(id) ?? [];
            const hasModel = slots.some(({ model }) => isModel(model));
            return (
              <tr key={id}>
                {setUnticked && (
                  <td class="tick">
                    {listed.has(id) && (
                      <input
                        type="checkbox"
                        tabIndex={-1}
                        aria-label={`Run ${id}`}
                        checked={!unticked.has(id)}
                        onChange={(event) => tick(id, event.currentTarget.checked)}
                      />
                    )}
                  </td>
                )}
                <th scope="row">
                  <button
                    type="button"
                    tabIndex={at === 0 && !setUnticked ? 0 : -1}
                    title={`${setUnticked ? 'Go to the case' : 'Show its trace'}\n${request ?? ''}`}
                    disabled={!listed.has(id)}
                    onClick={() =>
                      setUnticked ? sendToRuns({ type: 'openCase', case_id: id }) : showTrace(job!, slots[0]!)
                    }
                  >
                    <span>{id}</span>
                    <span class="muted">{request ?? 'no longer in a file'}</span>
                  </button>
                </th>
                {job &&
                  columns.length > 0 &&
                  (hasModel ? (
                    columns.map((model) => (
                      <Cell key={model} job={job} slots={slots.filter((slot) => slot.model === model)} />
                    ))
                  ) : (
                    <Cell job={job} slots={slots} span={columns.length} />
                  ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {more && <p class="more">{more}</p>}
    </>
  );
}

function matches(
  { case_id = '', request, category }: Partial<ListedCase>,
  board: Board | undefined,
  typed: string,
): boolean {
  const verdicts = board?.byCase
    .get(case_id)
    ?.flatMap(({ report }) => [report?.outcome, reasonText(report?.reason)]);
  const text = [case_id, request, category, ...(verdicts ?? [])].join(' ').toLowerCase();
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function Cell({ job, slots, span }: { job: JobView; slots: Slot[]; span?: number }): VNode {
  const amiss = slots.filter(({ report }) => report && report.outcome !== 'passed');
  const worst = (amiss.find(({ report }) => report!.outcome === 'failed') ?? amiss[0])?.report;
  const isCrowded = slots.length > MARKS_IN_CELL;
  const passed = slots.filter(({ report }) => report?.outcome === 'passed').length;
  // Of many repeats, those that went wrong are the ones worth opening.
  const marks = isCrowded ? (amiss.length > 0 ? amiss : slots).slice(0, MARKS_IN_CELL / 2) : slots;
  const asides = [
    isCrowded && `${passed} of ${slots.length} passed`,
    worst ? reasonText(worst.reason) : slots[0]?.model === 'fixed' && 'fixed calls',
  ];
  return (
    <td colSpan={span}>
      <div class="marks">
        {marks.map((slot) => (
          <Mark key={slot.repeat} job={job} slot={slot} />
        ))}
        <span class="muted" title={worst?.message}>
          {asides.filter(Boolean).join(' · ')}
        </span>
      </div>
    </td>
  );
}

export function Mark({ job, slot }: { job: JobView; slot: Slot }): VNode {
  const { report, isStarted, case_id, model, repeat, arm } = slot;
  const pending = job.finished
    ? ['circle-slash', 'Not run']
    : isStarted
      ? ['loading', 'Running']
      : ['circle-large-outline', 'Waiting'];
  const [icon, word] = report ? OUTCOME_LOOKS[report.outcome] : pending;
  return (
    <button
      type="button"
      class="tool"
      tabIndex={-1}
      aria-label={`${word}: ${case_id}, ${model}, repeat ${repeat}${arm ? `, ${arm}` : ''}`}
      title={[word, report?.message].filter(Boolean).join(': ')}
      disabled={!isStarted}
      onClick={() => showTrace(job, slot)}
    >
      <Icon name={icon} spin={icon === 'loading'} />
    </button>
  );
}

/** One stop for the Tab key, however many cases there are. */
export function moveFocus(event: KeyboardEvent): void {
  const [down, right] = STEPS[event.key] ?? [];
  const from = event.target as HTMLElement;
  const row = from.closest('tr');
  if (down === undefined || !row) return;
  event.preventDefault();
  const stopsIn = (each: Element | undefined): HTMLElement[] => [
    ...(each?.querySelectorAll<HTMLElement>('input, button:enabled') ?? []),
  ];
  const stops = stopsIn(row.closest('table')!.rows[row.rowIndex + down]);
  stops[Math.max(0, Math.min(stops.length - 1, stopsIn(row).indexOf(from) + right!))]?.focus();
}
