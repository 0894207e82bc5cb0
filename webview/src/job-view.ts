import type { Finding, ServerSummary } from '../../server/src/formats/finding.ts';
import type {
  JobHeading,
  JobMessage,
  PatchAddress,
  PatchOutcome,
  ShownEvent,
} from '../../server/src/formats/inspector/shell.ts';
import { kept, partOf } from './kept.ts';

export type EventOf<Type> = Extract<ShownEvent, { type: Type }>;

export interface ListedFinding extends Finding {
  /** Its place in the order of arrival, by which the editor knows it. */
  index: number;
  /** The parts of its card that the user has opened or closed. */
  readonly open: Record<string, boolean | undefined>;
}

/** One job, folded from its events. Lists grow in place, so that a long job costs no copying. */
export class JobView {
  server?: ServerSummary;
  tools?: number;
  step?: EventOf<'step'>;
  finished?: EventOf<'finished'>;
  stopping = false;
  isConnected = false;
  /** For the folds of the screens: see `foldOf`. */
  readonly events: ShownEvent[] = [];
  readonly notes: string[] = [];
  readonly findings: ListedFinding[] = [];
  private readonly outcomes = new Map<string, PatchOutcome>();
  private startedAt = performance.now();

  readonly id: string;
  readonly kind: string;

  constructor({ id, kind }: JobHeading) {
    this.id = id;
    this.kind = kind;
  }

  /** What the screens keep of their view of this job. `redraw` saves it. */
  get kept(): Record<string, unknown> {
    return partOf(partOf(kept, 'jobs'), this.id);
  }

  /** How long the current step has taken. */
  get waitMs(): number {
    return performance.now() - this.startedAt - (this.step?.at_ms ?? 0);
  }

  outcomeOf({ finding, patch }: PatchAddress): PatchOutcome | undefined {
    return this.outcomes.get(`${finding}/${patch}`);
  }

  take(message: JobMessage): void {
    if (message.type === 'events') for (const event of message.events) this.fold(event);
    if (message.type === 'clock') this.startedAt = performance.now() - message.at_ms;
    if (message.type === 'stopping') this.stopping = true;
    if (message.type === 'patched') {
      this.outcomes.set(`${message.address.finding}/${message.address.patch}`, message.outcome);
    }
  }

  private fold(event: ShownEvent): void {
    this.events.push(event);
    switch (event.type) {
      case 'step':
        this.step = event;
        this.startedAt = performance.now() - event.at_ms;
        break;
      case 'plan':
        this.step = { type: 'step', seq: event.seq, at_ms: event.at_ms, text: 'Waiting for the trials' };
        break;
      case 'note':
        this.notes.push(event.text);
        break;
      case 'connected':
        this.server = event.server;
        this.isConnected = true;
        break;
      case 'link':
        this.isConnected = event.state === 'connected';
        break;
      case 'catalog':
        this.tools = event.tools;
        break;
      case 'findings':
        for (const finding of event.findings) this.findings.push(listed(finding, this));
        break;
      case 'finished':
        this.finished = event;
        this.isConnected = false;
    }
  }
}

function listed(finding: Finding, job: JobView): ListedFinding {
  const index = job.findings.length;
  return {
    ...finding,
    index,
    // Made on first use, so that only the cards that were drawn are kept.
    get open() {
      return partOf<Record<string, boolean>>(partOf(job.kept, 'open'), index);
    },
  };
}

/** Makes a function that gives a screen's own reading of a job. Each event is folded once. */
export function foldOf<State>(
  start: () => State,
  step: (state: State, event: ShownEvent) => void,
): (job: JobView) => State {
  const folds = new WeakMap<JobView, { state: State; seen: number }>();
  return (job) => {
    const fold = folds.get(job) ?? { state: start(), seen: 0 };
    folds.set(job, fold);
    while (fold.seen < job.events.length) step(fold.state, job.events[fold.seen++]!);
    return fold.state;
  };
}

/** What shows whether its findings have gone: a check would leave out those that only a probe finds. */
export function repeatOf({ kind }: JobView): { type: 'check' | 'probe' | 'rerun'; title: string } {
  if (kind === 'run') return { type: 'rerun', title: 'Run again' };
  return kind === 'probe' ? { type: 'probe', title: 'Probe again' } : { type: 'check', title: 'Check again' };
}
