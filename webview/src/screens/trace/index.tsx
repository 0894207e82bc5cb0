import type { VNode } from 'preact';
import { LASTING } from '../../../../server/src/formats/inspector/shell.ts';
import { capitalised } from '../../../../server/src/formats/words.ts';
import { Button } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Select } from '../../controls/fields.tsx';
import { inEditor, send } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';
import { state, useArrival, useKept } from '../../state.ts';
import { TraceActions } from './actions.tsx';
import { Events } from './events.tsx';
import { sendToTrace } from './file.ts';
import { timelineOf } from './timeline.ts';
import { TrialSelect } from './trial-select.tsx';
import { TraceView } from './view.ts';

/** A lint comes of saving a file, and the others are started from the trace that shows. */
const IN_PASSING = ['lint', 'regression', 'review'];

const viewOf = (job: JobView): TraceView => new TraceView(timelineOf(job), job.kept);
const titleOf = ({ kind }: JobView): string => (kind === 'session' ? 'Manual calls' : capitalised(kind));

export function Trace(): VNode {
  const { jobs } = state;
  // A choice holds until the user starts something.
  const newest = jobs.findLast(({ kind }) => !IN_PASSING.includes(kind)) ?? jobs.at(-1);
  const [choice, setChoice] = useKept<{ job?: string; newest?: string }>('trace.job', {});
  const choose = (job: string | undefined): void => setChoice({ job, newest: newest?.id });
  useArrival('trace', ({ job: id, trial, seq, text, line }) => {
    choose(id);
    const job = jobs.find((each) => each.id === id);
    if (!job) return;
    const view = viewOf(job);
    if (trial) return view.showTrial(view.findTrial(trial), line);
    const found = view.timeline.rows.filter(({ event }) => event.seq === seq);
    view.showTrial(undefined);
    view.reveal(found.find((row) => row.text === text) ?? found[0]);
  });

  const job = jobs.find(({ id }) => id === choice.job && choice.newest === newest?.id) ?? newest;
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
  const view = viewOf(job);
  return (
    <Events
      view={view}
      live={!job.finished}
      openInEditor={({ event }) => sendToTrace({ type: 'openEvent', job: job.id, seq: event.seq })}
    >
      {jobs.length > 1 && (
        <Select
          label="Job"
          options={jobs.map((each) => ({ value: each.id, label: titleOf(each) }))}
          value={job.id}
          set={choose}
        />
      )}
      <TrialSelect view={view} />
      {inEditor && (view.timeline.trials.size > 0 || job.kind === LASTING) && (
        <TraceActions view={view} job={job.id} />
      )}
    </Events>
  );
}
