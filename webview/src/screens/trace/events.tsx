import './trace.css';
import type { ComponentChildren, VNode } from 'preact';
import type { TrialReport } from '../../../../server/src/formats/run-report.ts';
import { count, figure } from '../../../../server/src/formats/words.ts';
import { Icon } from '../../controls/button.tsx';
import { Search, Select } from '../../controls/fields.tsx';
import { WindowedList } from '../../controls/windowed-list.tsx';
import { inEditor } from '../../editor.ts';
import { duration } from '../../units.ts';
import { Detail } from './detail.tsx';
import { KINDS, useMatching } from './filter.ts';
import { previewOf } from './frames.ts';
import type { Row } from './timeline.ts';
import { Verdict, VerdictPanes } from './verdict.tsx';
import type { TraceView } from './view.ts';

interface EventsProps {
  view: TraceView;
  /** For a cassette, which holds no verdict of its own. */
  report?: TrialReport;
  /** More rows are coming, and the list stays at its end. */
  live?: boolean;
  openInEditor(row: Row): void;
  /** What chooses the rows, at the start of the bar. */
  children?: ComponentChildren;
}

/** The timeline, for a live job and for a file alike. */
export function Events({
  view,
  report = view.trial?.report,
  live,
  openInEditor,
  children,
}: EventsProps): VNode {
  const { rows, filter, selected, list } = view;
  const matching = useMatching(rows, filter);
  const total = count(rows.length, 'event');
  const scale: Scale = {
    start: rows[0]?.event.at_ms ?? 0,
    end: rows.at(-1)?.event.at_ms ?? 0,
    wrongLine: report?.divergence?.actual?.line,
    namesTrials: !view.trial && view.timeline.trials.size > 1,
  };
  const detail = selected && <Detail row={selected} view={view} open={() => openInEditor(selected)} />;
  return (
    <>
      <div class="trace-bar">
        {children}
        <Select label="Show" options={KINDS} value={filter.kind} set={(kind) => view.setFilter({ kind })} />
        <Search label="Search the trace" value={filter.search} set={(search) => view.setFilter({ search })} />
        <span class={`muted total${matching === rows ? ' whole' : ''}`}>
          {matching === rows ? total : `${figure(matching.length)} of ${total}`}
        </span>
      </div>
      {report && <Verdict report={report} />}
      <div class="trace-panes">
        {matching.length > 0 ? (
          <WindowedList
            key={`${view.timeline.id}/${list.key}`}
            place={list.place}
            label="Events"
            items={matching}
            selected={selected}
            // With a verdict's pane in front, a click on the selected row asks for its event.
            select={(row) => view.select(row ?? (report && view.pane !== 'event' ? selected : undefined))}
            draw={(row) => <Line row={row} {...scale} />}
            follow={live}
          />
        ) : (
          <p class="empty list">
            {rows.length > 0
              ? 'No event matches.'
              : live
                ? 'Events appear here as they happen.'
                : inEditor
                  ? 'Nothing happened here.'
                  : 'This page holds no events of this trial.'}
          </p>
        )}
        {report ? (
          <VerdictPanes report={report} view={view} detail={detail} />
        ) : (
          detail && <div class="side">{detail}</div>
        )}
      </div>
    </>
  );
}

/** What a row is drawn against. */
interface Scale {
  start: number;
  end: number;
  wrongLine?: number;
  namesTrials: boolean;
}

function Line({ row, start, end, wrongLine, namesTrials }: Scale & { row: Row }): VNode {
  const { event, kind, icon, meaning, label, faulty, tokens, duration_ms, trial } = row;
  const isWrong = wrongLine !== undefined && row.line === wrongLine;
  const share = (ms: number): string => `${Math.max(0, Math.min(100, (100 * ms) / (end - start || 1)))}%`;
  return (
    <>
      <Icon name={icon} label={meaning} />
      <span class={`label ${faulty || isWrong ? 'faulty' : kind === 'job' ? 'muted' : ''}`}>{label}</span>
      {isWrong && <span class="badge">first wrong step</span>}
      <samp>{previewOf(row)}</samp>
      {namesTrials && trial && kind !== 'job' && <span class="badge trial">{trial.case_id}</span>}
      {tokens !== undefined && <span class="time tokens">{count(tokens, 'token')}</span>}
      {duration_ms !== undefined && <span class="time">{duration(duration_ms)}</span>}
      <span class="span" aria-hidden="true">
        <span class={kind} style={{ right: share(end - event.at_ms), width: share(duration_ms ?? 0) }} />
      </span>
    </>
  );
}
