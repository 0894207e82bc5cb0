import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { listOf } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Events, useEventsView } from './events.tsx';
import { file, sendToTrace, type FilePart } from './file.ts';
import { TrialSelect, trialIn } from './trial-select.tsx';

const NAMED_LINES = 5;

/** The whole page, for a trace file or cassette. */
export function Viewer(): VNode | null {
  const { part, refusal, verdict } = file;
  const [chosen, choose] = useState<string>();
  const viewOf = useEventsView();
  if (refusal !== undefined) {
    return (
      <EmptyState icon="file" title="This file cannot be shown" text={refusal}>
        <Button look="primary" onClick={() => sendToTrace({ type: 'openAsText' })}>
          Open as text
        </Button>
      </EmptyState>
    );
  }
  if (!part) return null;
  const { timeline, start, end } = part;
  const trial = trialIn(timeline, chosen);
  const notes = [faultOf(part), verdict?.message].filter(Boolean);
  const turn = (by: number): void => sendToTrace({ type: 'showPart', part: start.part + by });
  return (
    <>
      {notes.map((note) => (
        <div key={note} class="entry" role="status">
          <Icon name="info" />
          <p>{note}</p>
        </div>
      ))}
      <Events
        key={start.part}
        rows={trial?.rows ?? timeline.rows}
        view={viewOf(timeline.rows)}
        report={verdict?.report ?? trial?.report}
        openInEditor={({ event }) => sendToTrace({ type: 'openEvent', job: '', seq: event.seq })}
      >
        {!end && <Icon name="loading" label="Reading" spin />}
        {(start.part > 0 || end?.more) && (
          <span class="fact">
            <Button
              look="tool"
              icon="chevron-left"
              title="Previous part"
              disabled={start.part === 0}
              onClick={() => turn(-1)}
            />
            Part {start.part + 1}
            <Button
              look="tool"
              icon="chevron-right"
              title="Next part"
              disabled={!end?.more}
              onClick={() => turn(1)}
            />
          </span>
        )}
        {!start.isCassette && <TrialSelect timeline={timeline} trial={trial} choose={choose} />}
      </Events>
    </>
  );
}

function faultOf({ end, isClosed, unreadable }: FilePart): string {
  const lines = `${unreadable.length > 1 ? 'Lines' : 'Line'} ${listOf(unreadable.map(String), NAMED_LINES)}`;
  const faults = [
    end && !end.more && !isClosed && 'The file is cut off, and shows as far as it goes.',
    end && unreadable.length > 0 && `${lines} could not be read.`,
  ];
  return faults.filter(Boolean).join(' ');
}
