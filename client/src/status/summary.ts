import { EXIT } from '../../../server/src/formats/errors.ts';
import type { JobEvent } from '../../../server/src/formats/events.ts';
import type { Outcome } from '../../../server/src/formats/names.ts';
import { clip, count, listOf, visible } from '../../../server/src/formats/words.ts';
import type { Job } from '../jobs/job.ts';

export interface Progress {
  step?: string;
  planned?: number;
  outcomes: Outcome[];
}

export interface Summary {
  /** With icons, and none of a server's or user's text. */
  short: string;
  long: string;
  /** The job could not do its work. */
  isBroken?: boolean;
}

const DOING: Record<string, string> = {
  check: 'checking',
  lint: 'linting',
  probe: 'probing',
  init: 'drafting',
  import: 'importing',
  describe: 'drafting',
  try: 'trying',
  improve: 'improving',
};

export function advance(progress: Progress, event: JobEvent): Progress {
  if (event.type === 'step') progress.step = event.text;
  if (event.type === 'plan') progress.planned = event.trials.length;
  if (event.type === 'judged') progress.outcomes.push(event.report.outcome);
  return progress;
}

export function summaryOf(
  { kind, finished, findings }: Pick<Job, 'kind' | 'finished' | 'findings'>,
  { step = 'Starting', planned, outcomes }: Progress,
): Summary {
  if (!finished) {
    const done = planned === undefined ? '' : ` ${outcomes.length}/${planned}`;
    return { short: `${DOING[kind] ?? 'running'}${done}`, long: `${visible(step)}…` };
  }
  const subject = `The last ${kind}`;
  if (finished.exit_code === EXIT.cancelled)
    return { short: `${kind} cancelled`, long: `${subject} was cancelled.` };
  const failure = finished.error ?? findings.find(({ rule }) => rule === 'start-failed')?.message;
  if (failure !== undefined)
    return {
      short: `${kind} did not finish`,
      long: `${subject} did not finish: ${visible(clip(failure, 300))}`,
      isBroken: true,
    };
  if (kind === 'run') {
    const parts = [...new Set(outcomes)].map(
      (outcome) => `${outcomes.filter((each) => each === outcome).length} ${outcome}`,
    );
    const passed = outcomes.filter((outcome) => outcome === 'passed').length;
    return {
      short: `${passed}/${outcomes.length} passed`,
      long: `${subject}: ${listOf(parts) || 'no trial'}.`,
    };
  }
  const [errors = 0, warnings = 0] = ['error', 'warning'].map(
    (level) => findings.filter(({ severity }) => severity === level).length,
  );
  return {
    short: errors + warnings > 0 ? `$(error) ${errors} $(warning) ${warnings}` : '$(check)',
    long: `${subject}: ${count(errors, 'error')} and ${count(warnings, 'warning')}.`,
  };
}
