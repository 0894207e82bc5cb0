import { clip, visible } from '../../../server/src/formats/words.ts';
import type { App } from '../app.ts';

const LONGEST_LINE = 2000;

/** The jobs' details, by level. Events come with their secrets taken out, and no frame's payload is logged. */
export function logJobs({ context, jobs, log }: App): void {
  const line = (text: string): string => visible(clip(text.trimEnd(), LONGEST_LINE));
  context.subscriptions.push(
    jobs.onDidChange(
      ({ process, kind, subject }) =>
        process && log.info(line(`Starting a ${kind} job in ${subject.folder.name}.`)),
    ),
    jobs.onEvents(({ job, events }) => {
      for (const event of job.process ? events : []) {
        if (event.type === 'connected')
          log.info(line(`Connected to ${event.server.name}, on ${event.server.protocol}.`));
        if (event.type === 'judged')
          log.info(line(`${event.report.case_id} on ${event.report.model}: ${event.report.outcome}.`));
        if (event.type === 'probed')
          log.info(line(`${event.result.id}: ${event.result.reason ?? 'passed'}.`));
        if (event.type === 'build' || event.type === 'stderr')
          log.debug(line(`${event.type}: ${event.text}`));
        if (event.type === 'frame') log.trace(line(`${event.direction} ${event.kind}: ${event.label}`));
        for (const { severity, rule, message } of event.type === 'findings' ? event.findings : [])
          log[severity === 'error' ? 'error' : 'debug'](line(`${rule}: ${message}`));
      }
    }),
  );
}
