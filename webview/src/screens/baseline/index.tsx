import './baseline.css';
import type { VNode } from 'preact';
import { countsInWords } from '../../../../server/src/formats/baseline-words.ts';
import { EXIT } from '../../../../server/src/formats/errors.ts';
import { Button } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { state } from '../../state.ts';
import { Remarks, Review, start, tell } from './review.tsx';

export function Baseline(): VNode {
  const job = state.jobs.findLast(({ kind }) => kind === 'baseline');
  const report = job?.events.findLast((event) => event.type === 'baseline')?.report;
  const compare = (title: string): VNode => (
    <Button look="primary" icon="git-compare" onClick={() => start('diff')}>
      {title}
    </Button>
  );
  if (job && !job.finished)
    return (
      <EmptyState
        icon="git-compare"
        title="Measuring"
        text="The server is probed and the cassettes are replayed. No model is asked."
      />
    );
  if (!job || job.finished?.exit_code === EXIT.cancelled)
    return (
      <EmptyState
        icon="git-compare"
        title="Keep what you have accepted true"
        text="Compare the server with its baseline, and give a reason for each change. CI fails on any change that has none."
        needsTrust
      >
        {compare('Compare with the baseline')}
      </EmptyState>
    );
  if (!report)
    return (
      <EmptyState icon="error" title="Could not compare" text={job.finished?.error ?? ''} needsTrust>
        {compare('Compare again')}
      </EmptyState>
    );

  const { status, file, counts, changes } = report;
  if (status === 'baseline_missing')
    return (
      <EmptyState
        icon="git-compare"
        title="This server has no baseline yet"
        text="Accept its contract, findings, probe verdicts and claims as they are today, in a file to commit. Only what changes after that fails the gate."
        needsTrust
      >
        <Button look="primary" onClick={() => start('init')}>
          Create the baseline
        </Button>
      </EmptyState>
    );
  if (status === 'incomplete' || (changes.length > 0 && status !== 'updated'))
    return <Review job={job} report={report} />;
  const title = status === 'unchanged' ? 'As accepted' : `The baseline is ${status}`;
  const next = status === 'unchanged' ? '' : ' Commit it, and CI holds the server to it.';
  return (
    <EmptyState icon="pass" title={title} text={`${file} holds ${countsInWords(counts!)}.${next}`}>
      {compare('Compare again')}
      <Button look="link" icon="go-to-file" onClick={() => tell({ type: 'reveal', job: job.id })}>
        Open the baseline
      </Button>
      <Remarks report={report} />
    </EmptyState>
  );
}
