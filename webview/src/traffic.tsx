import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { count } from '../../server/src/formats/words.ts';
import { Button, Icon } from './controls.tsx';
import { send } from './editor.ts';
import type { Row } from './job-view.ts';
import { JsonText } from './json-text.tsx';
import { duration } from './units.ts';
import { WindowedList } from './windowed-list.tsx';

const PREVIEW_LENGTH = 300;
/** All before the payload: the label has told the method already. */
const ENVELOPE = /^.*?(?:"(?:params|result|error)":\s*|$)/s;

interface TrafficProps {
  rows: Row[];
  selected: Row | undefined;
  select(row: Row | undefined): void;
  filter: string;
  setFilter(filter: string): void;
  open: boolean;
  setOpen(open: boolean): void;
}

export function Traffic({ rows, selected, select, filter, setFilter, open, setOpen }: TrafficProps): VNode {
  const matching = useMatching(rows, filter);
  const total = rows.length.toLocaleString('en');
  return (
    <section class={`traffic${selected ? ' with-frame' : ''}`} aria-label="Traffic">
      <div class="bar">
        <h2>
          <Button
            look="tool"
            icon={open ? 'chevron-down' : 'chevron-right'}
            expanded={open}
            onClick={() => setOpen(!open)}
          >
            Traffic
          </Button>
        </h2>
        <span class="muted">{filter ? `${matching.length.toLocaleString('en')} of ${total}` : total}</span>
        {open && (
          <input
            type="text"
            placeholder="Filter"
            aria-label="Filter the traffic"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        )}
      </div>
      {open && (
        <WindowedList
          label="Frames and output"
          items={matching}
          selected={selected}
          select={select}
          draw={drawRow}
        />
      )}
      {open && selected && <Frame row={selected} close={() => select(undefined)} />}
    </section>
  );
}

/** Each row is searched once for a filter, however many more arrive. */
function useMatching(rows: Row[], filter: string): Row[] {
  const search = useMemo(
    () => ({ pattern: new RegExp(filter.replace(/[^\w\s]/g, '\\$&'), 'i'), seen: 0, found: [] as Row[] }),
    [filter],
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

function Frame({ row, close }: { row: Row; close(): void }): VNode {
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
    <div class="frame" role="region" aria-label="Selected frame">
      <div class="bar">
        <strong>{label}</strong>
        <span class="muted">{facts.join(' · ')}</span>
        {'text' in event && (
          <Button
            look="tool"
            icon="go-to-file"
            title="Open in an editor, as it was sent"
            onClick={() => send({ type: 'openEvent', seq: event.seq })}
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
