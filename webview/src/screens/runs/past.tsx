import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Comparison, OutcomeCounts, PastRun } from '../../../../server/src/formats/inspector/runs.ts';
import { OUTCOMES } from '../../../../server/src/formats/names.ts';
import { count, listOf } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { catchFocus } from '../../controls/focus.ts';
import { OUTCOME_LOOKS } from '../../controls/outcomes.ts';
import { state, useKept } from '../../state.ts';
import { lastJob, reasonText } from './board.ts';
import { timeText } from './progress.tsx';
import { shortName } from './shared.tsx';
import { held, sendToRuns } from './store.ts';

const VERDICTS = {
  passed: ['pass', 'Passed'],
  failed: ['error', 'Failed'],
  unmeasured: ['circle-slash', 'Not fully measured'],
  unreadable: ['warning', 'Unreadable'],
} as const;
const CHANGES = {
  worse: ['arrow-down', 'worse'],
  better: ['arrow-up', 'better'],
  unmeasured: ['circle-slash', 'not measured in both'],
  same: ['dash', 'the same'],
} as const;

const settingOf = ({ mode, models }: PastRun): string =>
  [mode, listOf(models.map(shortName), 3)].filter(Boolean).join(' · ');

/** The kept reports. Ticking two sets them side by side. */
export function Past({ opened }: { opened(): void }): VNode | null {
  const [wanted, setTicked] = useKept<string[]>('runs.compared', []);
  useEffect(() => sendToRuns({ type: 'listPast' }), [state.subject, lastJob('run')?.finished]);
  const runs = held.past;
  const ticked = wanted.filter((name) => runs?.some((run) => run.name === name));
  const [first, second] = ticked.toSorted();
  useEffect(() => void (second && sendToRuns({ type: 'compare', names: [first!, second] })), [first, second]);
  if (!runs) return null;
  if (runs.length === 0) return <p class="empty">No run is kept yet. The last 100 will be listed here.</p>;
  const { comparison } = held;
  if (comparison && comparison.before.name === first && comparison.after.name === second)
    return <SideBySide comparison={comparison} back={() => setTicked([])} />;
  return (
    <>
      <p class="run-progress muted">
        {ticked.length === 1 ? 'Tick another to compare.' : 'Open a run, or tick two to compare them.'}
      </p>
      <ul class="past-runs" ref={catchFocus}>
        {runs.map((run) => {
          const { name, verdict, started_at, summary } = run;
          const isReadable = verdict !== 'unreadable';
          return (
            <li key={name}>
              <input
                type="checkbox"
                aria-label={`Compare the run of ${timeText(started_at)}`}
                disabled={!isReadable}
                checked={ticked.includes(name)}
                onChange={({ currentTarget: { checked } }) =>
                  setTicked(checked ? [...ticked.slice(-1), name] : ticked.filter((each) => each !== name))
                }
              />
              <Icon name={VERDICTS[verdict][0]} label={VERDICTS[verdict][1]} />
              <p>
                {isReadable && (
                  <Button
                    look="link"
                    title="Open this run"
                    onClick={() => (sendToRuns({ type: 'openPast', name }), opened())}
                  >
                    {timeText(started_at)}
                  </Button>
                )}{' '}
                <span>{summary}</span> <span class="muted">{settingOf(run)}</span>
              </p>
            </li>
          );
        })}
      </ul>
    </>
  );
}

function SideBySide({ comparison, back }: { comparison: Comparison; back(): void }): VNode {
  const { before, after, differences, left_out, cases } = comparison;
  const totals = Object.entries(CHANGES).flatMap(([change, [, words]]) => {
    const amount = cases.filter((each) => each.change === change).length;
    return amount > 0 ? `${amount} ${words}` : [];
  });
  return (
    <>
      <div class="run-progress">
        <p role="status">
          <strong>
            Of {count(cases.length, 'case')}: {totals.join(', ')}.
          </strong>{' '}
          <span class="muted">
            {differences.length > 0
              ? `The runs differ in ${listOf(differences)}.`
              : 'The runs had the same catalog and models.'}{' '}
            {left_out.length > 0 && `Left out, as only one run asked: ${listOf(left_out.map(shortName))}. `}A
            model's answers vary, so confirm a change with repeats.
          </span>
        </p>
        <div class="actions" ref={catchFocus}>
          <Button look="link" icon="arrow-left" onClick={back}>
            All past runs
          </Button>
        </div>
      </div>
      <table class="run-grid compared" aria-label="Two runs">
        <thead>
          <tr>
            <td class="tick" />
            <th scope="col">Case</th>
            {[before, after].map((run, at) => (
              <th key={at} scope="col" class="model" title={run.summary}>
                {at === 0 ? 'Before' : 'After'}
                <p class="muted">{timeText(run.started_at)}</p>
                <p class="muted">{settingOf(run)}</p>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cases.map(({ case_id, change, reasons, ...sides }) => (
            <tr key={case_id}>
              <td class="tick">
                <Icon name={CHANGES[change][0]} label={CHANGES[change][1]} />
              </td>
              <th scope="row" title={case_id}>
                {case_id}
              </th>
              <Side counts={sides.before} reason={reasons[0]} />
              <Side counts={sides.after} reason={reasons[1]} />
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Side({ counts, reason }: { counts: OutcomeCounts; reason?: string }): VNode {
  const seen = OUTCOMES.filter((outcome) => counts[outcome]);
  return (
    <td>
      <div class="marks">
        {seen.map((outcome) => (
          <span key={outcome} class="fact">
            <Icon name={OUTCOME_LOOKS[outcome][0]} label={OUTCOME_LOOKS[outcome][1]} />
            {counts[outcome]}
          </span>
        ))}
        <span class="muted">{seen.length > 0 ? reasonText(reason) : 'not in this run'}</span>
      </div>
    </td>
  );
}
