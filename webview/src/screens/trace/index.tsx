import './trace.css';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Search } from '../../controls/fields.tsx';
import { channel } from '../../editor.ts';
import type { FromTrace } from '../../../../server/src/formats/inspector/trace.ts';
import { state, useArrival, useKept } from '../../state.ts';
import type { JobView, Row } from '../../job-view.ts';
import { JsonText } from '../../controls/json-text.tsx';
import { duration } from '../../units.ts';
import { WindowedList } from '../../controls/windowed-list.tsx';

const PREVIEW_LENGTH = 300;
/** All before the payload: the label has told the method already. */
const ENVELOPE = /^.*?(?:"(?:params|result|error)":\s*|$)/s;

const send = channel<never, FromTrace>('trace');

export function Trace(): VNode {
  const [jobId, setJobId] = useKept<string | undefined>('trace.job', undefined);
  const [filter, setFilter] = useKept('trace.filter', '');
  const [selected, select] = useState<Row>();
  const jobOf = (id?: string): JobView | undefined =>
    state.jobs.find((job) => job.id === id) ?? state.jobs.at(-1);
  const job = jobOf(jobId);
  useArrival('trace', ({ job: id, seq, text }) => {
    const rows = jobOf(id)?.rows.filter(({ event }) => event.seq === seq) ?? [];
    setJobId(id);
    select(rows.find((row) => row.text === text) ?? rows[0]);
    setFilter('');
  });
  const matching = useMatching(job?.rows ?? [], filter);
  if (!job)
    return (
      <EmptyState icon="list-tree" title="No trace yet" text="Each check, probe and run leaves one here." />
    );
  return (
    <>
      <div class="bar">
        <Search label="Search the trace" value={filter} set={setFilter} />
      </div>
      <WindowedList
        label="Events"
        items={matching}
        selected={selected}
        select={select}
        draw={drawRow}
        follow
      />
      {selected && job.rows.includes(selected) && (
        <Frame job={job} row={selected} close={() => select(undefined)} />
      )}
    </>
  );
}

/** Each row is searched once for a filter, however many more arrive. */
function useMatching(rows: Row[], filter: string): Row[] {
  const search = useMemo(
    () => ({ pattern: new RegExp(filter.replace(/[^\w\s]/g, '\\$&'), 'i'), seen: 0, found: [] as Row[] }),
    [filter, rows],
  );
  if (!filter) return rows;
  for (const row of rows.slice(search.seen)) {
    const { label, meaning } = describe(row);
    if ([label, meaning, row.text].some((text) => search.pattern.test(text))) search.found.push(row);
  }
  search.seen = rows.length;
  return search.found;
}

function describe({ event }: Row): { icon: string; meaning: string; label: string; faulty?: boolean } {
  if (event.type === 'http')
    return { icon: 'globe', meaning: 'HTTP', label: 'http', faulty: event.status >= 400 };
  if (event.type !== 'frame') return { icon: 'output', meaning: 'output', label: event.type };
  if (event.kind === 'noise')
    return { icon: 'warning', meaning: 'noise', label: 'not JSON-RPC', faulty: true };
  const arrow = event.direction === 'sent' ? 'arrow-right' : 'arrow-left';
  const faulty = event.kind === 'error';
  return {
    icon: faulty ? 'close' : arrow,
    meaning: `${event.direction} ${event.kind}`,
    label: event.label,
    faulty,
  };
}

function drawRow(row: Row): VNode {
  const { event, text } = row;
  const { icon, meaning, label, faulty } = describe(row);
  const start = text.slice(0, PREVIEW_LENGTH);
  const isFrame = event.type === 'frame';
  return (
    <>
      <Icon name={icon} label={meaning} />
      <span class={`label${faulty ? ' faulty' : ''}`}>{label}</span>
      <samp>{isFrame && event.kind !== 'noise' ? start.replace(ENVELOPE, '') : start}</samp>
      {isFrame && event.duration_ms !== undefined && <span class="time">{duration(event.duration_ms)}</span>}
    </>
  );
}

function Frame({ job, row, close }: { job: JobView; row: Row; close(): void }): VNode {
  const { event } = row;
  const { meaning, label } = describe(row);
  const text = 'text' in event ? event.text : row.text;
  const facts = [
    meaning,
    `at ${duration(event.at_ms)}`,
    count(event.full_length ?? text.length, 'character'),
  ];
  if ('session' in event && event.session > 1) facts.push(`connection ${event.session}`);
  return (
    <div class="frame" role="region" aria-label="Selected event">
      <div class="bar">
        <strong>{label}</strong>
        <span class="muted">{facts.join(' · ')}</span>
        {'text' in event && (
          <Button
            look="tool"
            icon="go-to-file"
            title="Open in an editor, as it was sent"
            onClick={() => send({ type: 'openEvent', job: job.id, seq: event.seq })}
          />
        )}
        <Button look="tool" icon="close" title="Close" onClick={close} />
      </div>
      <pre key={event.seq} tabIndex={0}>
        <JsonText text={text} isJson={event.type === 'frame' && event.kind !== 'noise'} />
      </pre>
    </div>
  );
}
