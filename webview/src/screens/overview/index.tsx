import './overview.css';
import type { VNode } from 'preact';
import { EXIT } from '../../../../server/src/formats/errors.ts';
import { Button } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Findings } from '../../controls/findings.tsx';
import { useKeptScroll } from '../../controls/scroll.ts';
import { send } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';
import { assessment, state } from '../../state.ts';
import { ContextWindow } from './context.tsx';
import { Opinions } from './opinions.tsx';
import { Failure, NotMeasuredList, Notes } from './outcome.tsx';
import { ReadinessAreas, ReadinessOffer } from './readiness.tsx';

export function Overview(): VNode {
  const job = assessment();
  const scroll = useKeptScroll(job);
  const review = state.jobs.find(({ kind }) => kind === 'review');
  if (!job && !review) return <Welcome />;
  if (!job)
    return (
      <div class="overview" tabIndex={0}>
        <Opinions job={review} />
      </div>
    );
  const { findings, finished } = job;
  return (
    <div key={job.id} class="overview" tabIndex={0} ref={scroll}>
      <section aria-label="Findings">
        <Failure job={job} />
        <Notes notes={job.notes} />
        {findings.length > 0 ? <Findings job={job} findings={findings} /> : <NoFindings job={job} />}
        <NotMeasuredList entries={finished?.not_measured ?? []} />
        {(review || (finished && state.catalog)) && <Opinions job={review} />}
      </section>
      <div class="measures">
        {state.catalog && <ContextWindow {...state.catalog} />}
        {finished?.readiness && <ReadinessAreas {...finished.readiness} />}
        {state.catalog && finished && job.kind !== 'probe' && <ReadinessOffer />}
      </div>
    </div>
  );
}

function Welcome(): VNode {
  return (
    <EmptyState
      icon="beaker"
      title="Find what hosts and models will trip over"
      text="A check starts this folder's MCP server, lints its catalog and makes a few calls to its read-only tools."
      needsTrust
    >
      <Button look="primary" icon="play" onClick={() => send({ type: 'check' })}>
        Check server
      </Button>
    </EmptyState>
  );
}

function NoFindings({ job: { kind, finished } }: { job: JobView }): VNode | null {
  if (!finished) return <p class="empty">Findings appear here as they are found.</p>;
  if (finished.exit_code === EXIT.cancelled)
    return <p class="empty">The {kind} was cancelled before it found anything.</p>;
  return finished.exit_code === EXIT.passed ? (
    <p class="empty">Nothing is wrong in what was measured.</p>
  ) : null;
}
