import './trace.css';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TrialReport } from '../../../../server/src/formats/run-report.ts';
import { count } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { Search, Select } from '../../controls/fields.tsx';
import { JsonText } from '../../controls/json-text.tsx';
import { WindowedList } from '../../controls/windowed-list.tsx';
import { useKept } from '../../state.ts';
import { duration } from '../../units.ts';
import type { Row } from './timeline.ts';
import { Verdict } from './verdict.tsx';

const PREVIEW_LENGTH = 300;
/** All before the payload: the label has told the method already. */
const ENVELOPE = /^.*?(?:"(?:params|result|error)":\s*|$)/s;
const KINDS = [
  { value: 'all', label: 'Everything' },
  { value: 'faulty', label: 'Errors' },
  { value: 'turn', label: 'Model turns' },
  { value: 'call', label: 'Calls' },
  { value: 'frame', label: 'Frames' },
  { value: 'output', label: 'Server output' },
] as const;

interface Filter {
  kind: (typeof KINDS)[number]['value'];
  search: string;
}
const NO_FILTER: Filter = { kind: 'all', search: '' };

/** What is shown of the rows. It outlives a change of tab. */
export interface EventsView {
  filter: Filter;
  setFilter(filter: Filter): void;
  selected: Row | undefined;
  select(row: Row | undefined): void;
  /** Selects it, and drops any filter that might hide it. */
  reveal(row: Row | undefined): void;
}

const selections = new WeakMap<Row[], Row | undefined>();

/** `all` are the rows of the whole job or file, so that a selection holds between it and its trials. */
export function useEventsView(): (all: Row[]) => EventsView {
  const [filter, setFilter] = useKept('trace.filter', NO_FILTER);
  return (all) => ({
    filter,
    setFilter,
    selected: selections.get(all),
    select: (row) => (selections.set(all, row), setFilter(filter)),
    reveal: (row) => (selections.set(all, row), setFilter(NO_FILTER)),
  });
}

interface EventsProps {
  rows: Row[];
  view: EventsView;
  /** Of the trial that the rows belong to. */
  report?: TrialReport;
  /** More rows are coming, and the list stays at its end. */
  live?: boolean;
  openInEditor(row: Row): void;
  /** What chooses the rows, at the start of the bar. */
  children?: ComponentChildren;
}

/** The timeline, for a live job and for a file alike. */
export function Events({ rows, view, report, live, openInEditor, children }: EventsProps): VNode {
  const { filter, setFilter, select } = view;
  const matching = useMatching(rows, filter);
  const selected = useMemo(
    () => view.selected && (rows.includes(view.selected) ? view.selected : undefined),
    [rows, view.selected],
  );
  const total = count(rows.length, 'event');
  const [start, end] = [rows[0]?.event.at_ms ?? 0, rows.at(-1)?.event.at_ms ?? 0];
  const wrongLine = report?.divergence?.actual?.line;
  const draw = (row: Row): VNode => (
    <Line row={row} start={start} end={end} isWrong={wrongLine !== undefined && row.line === wrongLine} />
  );
  return (
    <>
      <div class="trace-bar">
        {children}
        <Select
          label="Show"
          options={KINDS}
          value={filter.kind}
          set={(kind) => setFilter({ ...filter, kind })}
        />
        <Search
          label="Search the trace"
          value={filter.search}
          set={(search) => setFilter({ ...filter, search })}
        />
        <span class="muted total">
          {matching === rows ? total : `${matching.length.toLocaleString('en')} of ${total}`}
        </span>
      </div>
      {report && <Verdict report={report} rows={rows} reveal={view.reveal} />}
      <div class="trace-panes">
        {matching.length > 0 ? (
          <WindowedList
            label="Events"
            items={matching}
            selected={selected}
            select={select}
            draw={draw}
            follow={live}
          />
        ) : (
          <p class="empty">{rows.length > 0 ? 'No event matches.' : 'Nothing has happened here.'}</p>
        )}
        {selected && (
          <Detail
            row={selected}
            start={start}
            open={() => openInEditor(selected)}
            close={() => select(undefined)}
          />
        )}
      </div>
    </>
  );
}

/** Each row is searched once for a filter, however many more arrive. */
function useMatching(rows: Row[], { kind, search }: Filter): Row[] {
  const result = useMemo(() => ({ seen: 0, found: [] as Row[] }), [rows, kind, search]);
  if (kind === 'all' && !search) return rows;
  const pattern = new RegExp(search.replace(/[^\w\s]/g, '\\$&'), 'i');
  for (; result.seen < rows.length; result.seen++) {
    const row = rows[result.seen]!;
    const isOfKind = kind === 'all' || (kind === 'faulty' ? row.faulty : row.kind === kind);
    if (isOfKind && (pattern.test(row.label) || pattern.test(row.meaning) || pattern.test(row.text)))
      result.found.push(row);
  }
  return result.found;
}

function Line({
  row,
  start,
  end,
  isWrong,
}: {
  row: Row;
  start: number;
  end: number;
  isWrong: boolean;
}): VNode {
  const { event, kind, icon, meaning, label, faulty, tokens, duration_ms } = row;
  const preview = row.text.slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' ');
  const share = (ms: number): string => `${Math.max(0, Math.min(100, (100 * ms) / (end - start || 1)))}%`;
  return (
    <>
      <Icon name={icon} label={meaning} />
      <span class={`label ${faulty || isWrong ? 'faulty' : kind === 'job' ? 'muted' : ''}`}>{label}</span>
      {isWrong && <span class="badge">first wrong step</span>}
      <samp>
        {event.type === 'frame' && event.kind !== 'noise' ? preview.replace(ENVELOPE, '') : preview}
      </samp>
      {tokens !== undefined && <span class="time">{count(tokens, 'token')}</span>}
      {duration_ms !== undefined && <span class="time">{duration(duration_ms)}</span>}
      <span class="span" aria-hidden="true">
        <span class={kind} style={{ right: share(end - event.at_ms), width: share(duration_ms ?? 0) }} />
      </span>
    </>
  );
}

function Detail({
  row,
  start,
  open,
  close,
}: {
  row: Row;
  start: number;
  open(): void;
  close(): void;
}): VNode {
  const { event, meaning, label, duration_ms } = row;
  const text = event.type === 'stderr' || event.type === 'build' ? event.text : row.text;
  const facts = [
    meaning,
    `at ${duration(event.at_ms - start)}`,
    duration_ms !== undefined && `took ${duration(duration_ms)}`,
    ...(row.facts ?? [count(event.full_length ?? text.length, 'character')]),
    'session' in event && event.session > 1 && `connection ${event.session}`,
  ];
  return (
    <div class="detail" role="region" aria-label="Selected event">
      <div class="bar">
        <strong>{label}</strong>
        {['frame', 'stderr', 'build', 'trial'].includes(event.type) && (
          <Button look="tool" icon="go-to-file" title="Open in an editor" onClick={open} />
        )}
        <Button look="tool" icon="close" title="Close" onClick={close} />
      </div>
      <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
      <pre key={event.seq} tabIndex={0}>
        <JsonText text={text} isJson={row.kind !== 'output' && /^(\{\s*["}]|\[\s*[{"\]])/.test(text)} />
      </pre>
    </div>
  );
}
