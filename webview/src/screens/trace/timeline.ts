import type { ShownEvent, TrialKey } from '../../../../server/src/formats/inspector/shell.ts';
import type { TrialReport } from '../../../../server/src/formats/run-report.ts';
import { foldOf, type EventOf } from '../../job-view.ts';
import { readEvent, type Reading } from './rows.ts';

/** Past this, output is no longer given a row for each line. */
const SPLIT_ROWS = 500_000;

export interface Row extends Reading {
  event: ShownEvent;
  /** Its place in the whole timeline. */
  index: number;
  trial?: Trial;
  /** For a model's call: the request that it became. */
  frame?: Row;
  /** For a trial's event: its line in the cassette. */
  line?: number;
}

export interface Trial extends TrialKey {
  index: number;
  rows: Row[];
  lines: number;
  report?: TrialReport;
  /** Until its end: the connections that its calls went out on. */
  sessions: Set<number>;
  /** How the frame of its latest call will read, until that frame is seen. */
  awaited?: { label: string; text: string; call: Row };
}

/** A job's or a file's events as rows: all of them, and those of each trial. */
export class Timeline {
  private static made = 0;
  readonly id = ++Timeline.made;
  readonly rows: Row[] = [];
  readonly trials = new Map<number, Trial>();
  private readonly active = new Set<Trial>();
  /** A job may have several plans, each of which counts its trials from 0. */
  private plan: { first: number; trials: TrialKey[] } = { first: 0, trials: [] };

  /** Throws if the event lacks what its type promises, as a line of a file may. */
  add(event: ShownEvent): void {
    if (event.type === 'plan')
      this.plan = { first: this.plan.first + this.plan.trials.length, trials: [...event.trials] };
    const trial = event.type === 'trial' ? this.follow(event) : undefined;
    const judged =
      event.type === 'judged' &&
      Object.assign(this.trialAt(event.trial, event.report), { report: event.report });
    const reading = readEvent(event);
    if (!reading) return;
    if (typeof reading.text !== 'string' || typeof reading.label !== 'string')
      throw new TypeError('No text.');
    const isSplit = reading.kind === 'output' && this.rows.length < SPLIT_ROWS;
    for (const text of isSplit ? (reading.text.match(/^.*\S.*$/gm) ?? []) : [reading.text]) {
      const row: Row = Object.assign(isSplit ? { ...reading, text } : reading, {
        event,
        index: this.rows.length,
      });
      this.rows.push(row);
      if (judged) row.trial = judged;
      if (trial) this.addToTrial(row, trial);
      if (event.type === 'frame') this.findCaller(event, row);
      if (event.type !== 'stderr') continue;
      for (const each of this.active) if (each.sessions.has(event.session)) each.rows.push(row);
    }
  }

  private trialAt(place: number, { case_id, model, repeat }: TrialKey): Trial {
    const index = this.plan.first + place;
    const arm = this.plan.trials[place]?.arm;
    if (!this.trials.has(index))
      this.trials.set(index, { index, case_id, model, repeat, arm, rows: [], lines: 0, sessions: new Set() });
    return this.trials.get(index)!;
  }

  private follow({ trial: place, event }: EventOf<'trial'>): Trial | undefined {
    if (event.type === 'trial') this.active.add(this.trialAt(place, event));
    const trial = this.trials.get(this.plan.first + place);
    if (!trial) return undefined;
    trial.lines++;
    if (event.type === 'end') this.active.delete(trial);
    return trial;
  }

  private addToTrial(row: Row, trial: Trial): void {
    trial.rows.push(Object.assign(row, { trial, line: trial.lines }));
    if (row.meaning === 'call')
      trial.awaited = { label: `tools/call ${row.label}`, text: row.text, call: row };
  }

  /** Trials run side by side, and frames do not say whose they are. */
  private findCaller({ kind, label, text, session }: EventOf<'frame'>, frame: Row): void {
    if (kind !== 'request' || this.active.size === 0) return;
    const caller = [...this.active].find(
      ({ awaited }) => awaited?.label === label && text.includes(awaited.text),
    );
    if (!caller) return;
    caller.sessions.add(session);
    caller.awaited!.call.frame = frame;
    frame.trial = caller;
    caller.awaited = undefined;
  }
}

export const timelineOf = foldOf(
  () => new Timeline(),
  (timeline, event) => timeline.add(event),
);
