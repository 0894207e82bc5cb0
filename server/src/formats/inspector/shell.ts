import type { Catalog } from '../catalog.ts';
import type { JobEvent } from '../events.ts';

/** These kinds of job judge the server itself. A folder runs one of them at a time, and Overview shows the last. */
export const ASSESSMENTS: readonly string[] = ['check', 'lint', 'probe'];
/** This kind waits for commands until it is cancelled, so it does not count as work in progress. */
export const LASTING: string = 'session';

/** `full_length` is there when `text` was cut short. */
export type ShownEvent = JobEvent & { full_length?: number };

/** By position, in the order that the job's findings arrived. The inspector never names a file itself. */
export interface PatchAddress {
  job: string;
  finding: number;
  patch: number;
}

/** `stale`: the text that the patch would replace has changed since the check. */
export type PatchOutcome = 'applied' | 'stale';

export interface JobHeading {
  id: string;
  kind: string;
}

export interface ShownCatalog {
  catalog: Catalog;
  /** An estimate for each entry of `catalog.tools`. */
  tokens: number[];
}

export interface TrialKey {
  case_id: string;
  model: string;
  repeat: number;
  /** Which text it was shown, where a job compares several. */
  arm?: string;
}

/** A screen, and what it is to show on arrival. */
export type Destination =
  | { screen: 'overview' }
  | { screen: 'tools'; tool?: string }
  | { screen: 'ask' }
  | { screen: 'runs' }
  | { screen: 'triage' }
  | { screen: 'baseline' }
  | { screen: 'patch' }
  | { screen: 'use' }
  /** A job's events or those of one of its trials. `seq` and `text`, or a cassette's `line`, select one. */
  | { screen: 'trace'; job?: string; trial?: TrialKey; seq?: number; text?: string; line?: number };

export type JobMessage = { job: string } & (
  | { type: 'events'; events: ShownEvent[] }
  /** The job's own time, for an inspector that joins late. */
  | { type: 'clock'; at_ms: number }
  | { type: 'stopping' }
  | { type: 'patched'; address: PatchAddress; outcome: PatchOutcome }
);

/** A screen's own message, which the shell passes on unread. */
export interface ScreenMessage {
  type: 'screen';
  screen: Destination['screen'];
  message: unknown;
}

export type ToInspector =
  /** While it is true the page is not drawn, so that it shows all at once and finds its kept places. */
  | { type: 'syncing'; syncing: boolean }
  | { type: 'trust'; trusted: boolean }
  /** Forgets the jobs and the catalog. `name` stands until the server has given its own. */
  | { type: 'subject'; name?: string }
  /** The jobs that the editor holds now, oldest first. */
  | { type: 'jobs'; jobs: JobHeading[] }
  | ({ type: 'catalog' } & ShownCatalog)
  | { type: 'navigate'; to: Destination }
  | JobMessage
  | ScreenMessage;

export type FromInspector =
  | { type: 'ready' }
  | { type: 'check'; vouch?: boolean }
  | { type: 'probe' }
  | { type: 'rerun' }
  | { type: 'cancel'; job: string }
  | { type: 'manageTrust' }
  | { type: 'reveal'; job: string; finding: number }
  | { type: 'apply'; address: PatchAddress }
  | { type: 'openRule'; rule: string }
  | ScreenMessage;

export type FromOverview = { type: 'review' };
