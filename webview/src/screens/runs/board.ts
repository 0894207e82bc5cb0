import type { TrialKey } from '../../../../server/src/formats/inspector/shell.ts';
import { groupBy } from '../../../../server/src/formats/lists.ts';
import type { TrialReport } from '../../../../server/src/formats/run-report.ts';
import { foldOf, type EventOf, type JobView } from '../../job-view.ts';
import { navigate, state } from '../../state.ts';

export interface Slot extends TrialKey {
  isStarted?: boolean;
  report?: TrialReport;
}

/** A run as far as it has got. */
export interface Board {
  plan?: EventOf<'plan'>;
  estimate?: EventOf<'estimate'>;
  spent?: EventOf<'spent'>;
  slots: Slot[];
  byCase: Map<string, Slot[]>;
  /** Those that a model was planned for; fixed calls have no column of their own. */
  models: string[];
  judged: TrialReport[];
}

export const isModel = (name: string): boolean => name.includes(':');

export const boardOf = foldOf<Board>(
  () => ({ slots: [], byCase: new Map(), models: [], judged: [] }),
  (board, event) => {
    if (event.type === 'estimate') board.estimate = event;
    if (event.type === 'spent') board.spent = event;
    if (event.type === 'plan') {
      board.plan = event;
      board.slots = event.trials.map((trial) => ({ ...trial }));
      board.byCase = groupBy(board.slots, ({ case_id }) => case_id);
      board.models = [...new Set(event.trials.map(({ model }) => model))].filter(isModel);
    }
    const slot = event.type === 'trial' || event.type === 'judged' ? board.slots[event.trial] : undefined;
    if (slot) slot.isStarted = true;
    if (slot && event.type === 'judged') board.judged.push((slot.report = event.report));
  },
);

export function lastJob(kind: string): JobView | undefined {
  return state.jobs.findLast((job) => job.kind === kind);
}

export function showTrace(job: JobView, { case_id, model, repeat, arm }: TrialKey): void {
  navigate({ screen: 'trace', job: job.id, trial: { case_id, model, repeat, arm } });
}

/** "wrong-route" reads as "wrong route". */
export function reasonText(reason: string | undefined): string {
  return reason?.replaceAll('-', ' ') ?? '';
}
