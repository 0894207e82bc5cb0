import type { TrialKey } from '../../../../server/src/formats/inspector/shell.ts';
import type { ListPlace } from '../../controls/windowed-list.tsx';
import { kept, partOf } from '../../kept.ts';
import { redraw } from '../../state.ts';
import type { Filter } from './filter.ts';
import type { Row, Timeline, Trial } from './timeline.ts';

export type Pane = 'event' | 'expected' | 'claims' | 'ledger';

interface Choices {
  trial: number;
  /** In the whole timeline, so that it holds between that and a trial. */
  row: number;
  pane: Pane;
  place: ListPlace;
  /** Counts the times that the list was sent somewhere new. */
  jumps: number;
}

/** What the user has chosen to see of a timeline. The filter is the page's, and holds for the next job too. */
export class TraceView {
  private readonly choices: Partial<Choices>;

  constructor(
    readonly timeline: Timeline,
    store: Record<string, unknown>,
  ) {
    this.choices = partOf<Choices>(store, 'trace');
  }

  get trial(): Trial | undefined {
    return this.timeline.trials.get(this.choices.trial ?? -1);
  }

  get rows(): Row[] {
    return (this.trial ?? this.timeline).rows;
  }

  get selected(): Row | undefined {
    return this.timeline.rows[this.choices.row ?? -1];
  }

  get pane(): Pane | undefined {
    return this.choices.pane;
  }

  get list(): { key: number; place: ListPlace } {
    return { key: this.choices.jumps ?? 0, place: (this.choices.place ??= {}) };
  }

  get filter(): Filter {
    return { kind: 'all', search: '', ...partOf<Filter>(kept, 'trace.filter') };
  }

  setFilter(change: Partial<Filter>): void {
    kept['trace.filter'] = { ...this.filter, ...change };
    this.jump({});
  }

  showPane(pane: Pane): void {
    this.change({ pane });
  }

  select(row: Row | undefined): void {
    this.change({ row: row?.index, pane: row && 'event' });
  }

  /** Selects it, and drops whatever would hide it. */
  reveal(row: Row | undefined, pane: Pane = 'event'): void {
    delete kept['trace.filter'];
    const trial = row && !this.rows.includes(row) ? undefined : this.choices.trial;
    this.jump({ trial, row: row?.index, pane });
  }

  /** At the given line of its cassette, or else at its first wrong step. */
  showTrial(trial: Trial | undefined, line?: number): void {
    const wanted = line ?? trial?.report?.divergence?.actual?.line;
    const row = wanted === undefined ? undefined : trial?.rows.find((each) => each.line === wanted);
    if (trial) delete kept['trace.filter'];
    this.jump({ trial: trial?.index, row: row?.index, pane: line === undefined ? undefined : 'event' });
  }

  findTrial({ case_id, model, repeat, arm }: TrialKey): Trial | undefined {
    return [...this.timeline.trials.values()].find(
      (each) =>
        each.case_id === case_id && each.model === model && each.repeat === repeat && each.arm === arm,
    );
  }

  private jump(change: Partial<Choices>): void {
    this.change({ ...change, place: {}, jumps: this.list.key + 1 });
  }

  private change(change: Partial<Choices>): void {
    Object.assign(this.choices, change);
    redraw();
  }
}
