import type { VNode } from 'preact';
import type { TraceAction } from '../../../../server/src/formats/inspector/trace.ts';
import { Button } from '../../controls/button.tsx';
import { sendToTrace } from './file.ts';
import type { TraceView } from './view.ts';

/** On the trial that shows or, with none chosen, on the whole trace. In a file's viewer, `job` is empty. */
export function TraceActions({ view, job }: { view: TraceView; job: string }): VNode {
  const act = (action: TraceAction['action']): void =>
    sendToTrace({ type: 'act', job, action, trial: view.trial?.index });
  return (
    <span class="fact">
      <Button look="tool" icon="save" title="Save as regression case" onClick={() => act('save')} />
      <Button look="tool" icon="sparkle" title="Review with a model" onClick={() => act('review')} />
    </span>
  );
}
