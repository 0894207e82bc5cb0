import type { VNode } from 'preact';
import { Button } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Select } from '../../controls/fields.tsx';
import { send } from '../../editor.ts';
import { state, useArrival, useKept } from '../../state.ts';
import { Events, useEventsView } from './events.tsx';
import { sendToTrace } from './file.ts';
import { timelineOf } from './timeline.ts';
import { keyOf, trialIn, TrialSelect } from './trial-select.tsx';

export function Trace(): VNode {
  // By kind, which outlives a reload and the next job of that kind.
  const [choice, choose] = useKept<{ kind?: string; trial?: string }>('trace.choice', {});
  const viewOf = useEventsView();
  useArrival('trace', ({ job: id, trial: key, seq, text, line }) => {
    const job = state.jobs.find((each) => each.id === id);
    choose({ kind: job?.kind, trial: key && keyOf(key) });
    if (!job) return;
    const { rows } = timelineOf(job);
    const trial = trialIn(timelineOf(job), key && keyOf(key));
    const wanted = line ?? trial?.report?.divergence?.actual?.line;
    const found = trial
      ? trial.rows.filter((row) => wanted && row.line === wanted)
      : rows.filter(({ event }) => event.seq === seq);
    viewOf(rows).reveal(found.find((row) => row.text === text) ?? found[0]);
  });

  const job = state.jobs.find(({ kind }) => kind === choice.kind) ?? state.jobs.at(-1);
  if (!job) {
    return (
      <EmptyState
        icon="list-tree"
        title="See all that was said"
        text="Each check, call and run shows here, frame by frame. A check starts this folder's server."
        needsTrust
      >
        <Button look="primary" icon="play" onClick={() => send({ type: 'check' })}>
          Check server
        </Button>
      </EmptyState>
    );
  }
  const timeline = timelineOf(job);
  const { rows } = timeline;
  const trial = trialIn(timeline, choice.trial);
  return (
    <Events
      key={job.id}
      rows={trial?.rows ?? rows}
      view={viewOf(rows)}
      report={trial?.report}
      live={!job.finished}
      openInEditor={({ event }) => sendToTrace({ type: 'openEvent', job: job.id, seq: event.seq })}
    >
      {state.jobs.length > 1 && (
        <Select
          label="Job"
          options={state.jobs.map(({ kind }) => ({
            value: kind,
            label: kind[0]!.toUpperCase() + kind.slice(1),
          }))}
          value={job.kind}
          set={(kind) => choose({ kind })}
        />
      )}
      <TrialSelect
        timeline={timeline}
        trial={trial}
        choose={(key) => choose({ kind: job.kind, trial: key })}
      />
    </Events>
  );
}
