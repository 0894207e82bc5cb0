import type { EventBody } from '../../../server/src/formats/events.ts';
import type { PagePart } from '../../../server/src/formats/inspector/page.ts';
import { JobView } from '../job-view.ts';

/** The events that a live job would have sent, as far as its report tells of them. */
export function jobOf(
  { job: kind, findings, trials, traces = [], verdict }: PagePart,
  index: number,
): JobView {
  const job = new JobView({ id: String(index), kind });
  let elapsed = 0;
  const add = (event: EventBody): void =>
    job.take({
      type: 'events',
      job: job.id,
      events: [{ ...event, seq: job.events.length + 1, at_ms: elapsed }],
    });
  if (trials) add({ type: 'plan', mode: 'replay', calls_server: false, trials });
  trials?.forEach((report, trial) => {
    for (const event of traces[trial] ?? []) {
      // A cassette has no clock, so its steps are laid end to end.
      if ('duration_ms' in event) elapsed += event.duration_ms ?? 0;
      add({ type: 'trial', trial, event });
    }
    add({ type: 'judged', trial, report });
  });
  add({ type: 'findings', findings });
  add({ type: 'finished', exit_code: verdict === 'passed' ? 0 : 1 });
  return job;
}
