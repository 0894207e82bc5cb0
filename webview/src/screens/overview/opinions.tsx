import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { reviewSummary, rubricRows } from '../../../../server/src/formats/drafting-words.ts';
import type { FromOverview } from '../../../../server/src/formats/inspector/shell.ts';
import { Button } from '../../controls/button.tsx';
import { Findings } from '../../controls/findings.tsx';
import { channel } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';
import { Failure, NotMeasuredList } from './outcome.tsx';

const sendToOverview = channel<never, FromOverview>('overview');

/** The last review, apart from the findings that are certain, and the way to ask for one. */
export function Opinions({ job }: { job: JobView | undefined }): VNode {
  const report = job?.events.findLast((event) => event.type === 'reviewed')?.report;
  const isRunning = job !== undefined && !job.finished;
  const section = useRef<HTMLElement>(null);
  // It stands below the findings, and may have been asked for on another screen.
  useEffect(() => void (isRunning && section.current?.scrollIntoView()), [isRunning]);
  const idle = isRunning
    ? (job.notes.at(-1) ?? 'Starting…')
    : 'A model can read the catalog for what no rule sees: a description of another tool, a hazardous default, an untrue annotation.';
  return (
    <section aria-label="A model's opinions" ref={section}>
      <h2>A model's opinions</h2>
      <p class="lead muted" role="status">
        {report ? reviewSummary(report, job!.findings.length) : idle}
      </p>
      {job && <Failure job={job} />}
      {job && job.findings.length > 0 && <Findings job={job} findings={job.findings} />}
      {report?.trials && (
        <ul class="lead" aria-label="Rubric, in trials">
          {rubricRows(report).map(({ dimension, text }) => (
            <li key={dimension}>
              <strong>{dimension}</strong>: {text}
            </li>
          ))}
        </ul>
      )}
      <NotMeasuredList entries={report?.not_measured ?? []} />
      <div class="lead">
        <Button
          look="secondary"
          icon="sparkle"
          disabled={isRunning}
          onClick={() => sendToOverview({ type: 'review' })}
        >
          {report?.subject === 'traces' ? 'Review the catalog' : 'Review with a model'}
        </Button>
      </div>
    </section>
  );
}
