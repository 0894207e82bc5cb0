import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Evidence } from '../../server/src/formats/finding.ts';
import { Findings } from './findings.tsx';
import { Header } from './header.tsx';
import type { JobView, Row } from './job-view.ts';
import { Failure, NotMeasuredList, Notes } from './outcome.tsx';
import { Traffic } from './traffic.tsx';

/** Findings and the frames behind them, side by side, so that evidence opens without losing the place. */
export function Check({ job }: { job: JobView }): VNode {
  const [selected, select] = useState<Row>();
  const [trafficOpen, setTrafficOpen] = useState(true);
  const [filter, setFilter] = useState('');

  const showEvidence = ({ seq, text }: Evidence): void => {
    const rows = job.rows.filter(({ event }) => event.seq === seq);
    select(rows.find((row) => row.text === text) ?? rows[0]);
    setFilter('');
    setTrafficOpen(true);
  };

  return (
    <>
      <Header job={job} />
      <main class={`panes${trafficOpen ? ' with-traffic' : ''}`}>
        <section class="results" aria-label="Findings">
          <Failure job={job} />
          <Notes notes={job.notes} />
          <Findings job={job} showEvidence={showEvidence} />
          <NotMeasuredList entries={job.finished?.not_measured ?? []} />
        </section>
        <Traffic
          rows={job.rows}
          {...{ selected, select, filter, setFilter }}
          open={trafficOpen}
          setOpen={setTrafficOpen}
        />
      </main>
    </>
  );
}
