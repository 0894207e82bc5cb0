import type { TrialReport } from '../run-report.ts';

/** What the viewer of a trace file or cassette is sent. */
export type ToTrace =
  /** A long file shows a part at a time, from 0. `line` is the number of the part's first line. */
  | { type: 'part'; part: number; line: number; isCassette: boolean }
  /** Whole lines, as UTF-8: bytes cross to the page without being encoded again. */
  | { type: 'lines'; bytes: Uint8Array; isDeflated?: boolean }
  | { type: 'partEnd'; more: boolean }
  | { type: 'refused'; message: string }
  /** A cassette against its case as it is now, or why there is no verdict. */
  | { type: 'verdict'; report?: TrialReport; message?: string };

export type FromTrace =
  /** In a file, `seq` is the line. */
  | { type: 'openEvent'; job: string; seq: number }
  | ({ type: 'act'; job: string } & TraceAction)
  | { type: 'showPart'; part: number }
  | { type: 'openAsText' };

export interface TraceAction {
  action: 'save' | 'review';
  /** Its place in the plan, from 0. */
  trial?: number;
}
