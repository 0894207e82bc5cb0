import type { VNode } from 'preact';
import { listOf } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { kept, partOf } from '../../kept.ts';
import { TraceActions } from './actions.tsx';
import { Events } from './events.tsx';
import { file, sendToTrace, type FilePart } from './file.ts';
import { TrialSelect } from './trial-select.tsx';
import { TraceView } from './view.ts';

const NAMED_LINES = 5;

/** The whole page, for a trace file or cassette. */
export function Viewer(): VNode {
  const { part, refusal, verdict } = file;
  if (refusal !== undefined) {
    return (
      <EmptyState icon="file" title="This file cannot be shown" text={refusal}>
        <Button look="primary" onClick={() => sendToTrace({ type: 'openAsText' })}>
          Open as text
        </Button>
      </EmptyState>
    );
  }
  if (!part)
    return (
      <p class="empty" role="status">
        Reading…
      </p>
    );
  const { timeline, start, more } = part;
  const store = partOf(kept, `part ${start.part}`);
  // A cassette is one trial.
  if (start.isCassette) partOf<{ trial: number }>(store, 'trace').trial = 0;
  const view = new TraceView(timeline, store);
  const isWhole = more !== undefined;
  const note = isWhole && (faultOf(part) || verdict?.message);
  const turn = (by: number): void => sendToTrace({ type: 'showPart', part: start.part + by });
  return (
    <>
      {note && (
        <div class="entry" role="status">
          <Icon name="info" />
          <p>{note}</p>
        </div>
      )}
      <Events
        view={view}
        report={verdict?.report}
        openInEditor={({ event }) => sendToTrace({ type: 'openEvent', job: '', seq: event.seq })}
      >
        {!isWhole && <Icon name="loading" label="Reading" spin />}
        {(start.part > 0 || more) && (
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
              disabled={!more}
              onClick={() => turn(1)}
            />
          </span>
        )}
        {!start.isCassette && <TrialSelect view={view} />}
        <TraceActions view={view} job="" />
      </Events>
    </>
  );
}

function faultOf({ more, isClosed, unreadable }: FilePart): string {
  const lines = `${unreadable.length > 1 ? 'Lines' : 'Line'} ${listOf(unreadable.map(String), NAMED_LINES)}`;
  const faults = [
    !more && !isClosed && 'The file is cut off, and shows as far as it goes.',
    unreadable.length > 0 && `${lines} could not be read.`,
  ];
  return faults.filter(Boolean).join(' ');
}
