import type { Case } from '../case.ts';
import type { AskRequest, RunRequest } from '../job.ts';
import { TOKEN_CAP } from '../limits.ts';
import { EDITOR_PREFIX } from '../names.ts';
import type { OutcomeCounts } from '../run-diff.ts';
import { count, dollars } from '../words.ts';

export interface ListedCase {
  case_id: string;
  request: string;
  category?: string;
  /** It lists its calls, and needs no model. */
  isFixed: boolean;
}

/** What the folder's files offer to Ask and Runs. Reading it starts nothing. */
export interface Offer {
  cases: ListedCase[];
  /** Why the cases or the configuration could not be read. */
  fault?: string;
  /** The files that a case can be added to; with none, the one that would be made. */
  suites: string[];
  principals: string[];
  fixtures: { name: string; disposable: boolean }[];
  surfaces: string[];
  hasCassettes: boolean;
}

/** Runs take several models, and Ask takes one. */
export type ChosenModels = Record<'run' | 'ask', string[]>;

/** A kept report in words. */
export interface PastRun {
  name: string;
  started_at?: string;
  mode?: string;
  models: string[];
  /** The report's summary, or why it cannot be read. */
  summary: string;
  verdict: 'passed' | 'failed' | 'unmeasured' | 'unreadable';
  /** What the figures do not show, and what the run used. */
  notes: string[];
}

export type { OutcomeCounts };

export interface ComparedCase {
  case_id: string;
  before: OutcomeCounts;
  after: OutcomeCounts;
  /** Why its first trial that did not pass did not, on each side. */
  reasons: [string?, string?];
  change: 'worse' | 'better' | 'unmeasured' | 'same';
}

export interface Comparison {
  before: PastRun;
  after: PastRun;
  /** What else differed between the two, so that a change is not put down to the wrong thing. */
  differences: string[];
  /** Models that only one of the runs asked, and whose trials are not compared. */
  left_out: string[];
  /** Changes first. */
  cases: ComparedCase[];
}

export type RunChoice = Pick<
  RunRequest,
  'mode' | 'execute' | 'cases' | 'repeat' | 'maxCost' | 'surface' | 'allowMutation'
>;

export type ToRuns =
  /** With no offer, the user has yet to say which folder. */
  | { type: 'offer'; offer?: Offer }
  | { type: 'models'; models: ChosenModels }
  /** The report of a run job that has ended. */
  | { type: 'report'; job: string; run: PastRun }
  | { type: 'past'; runs: PastRun[] }
  | { type: 'comparison'; comparison: Comparison };

export type FromRuns =
  /** A screen that needs the offer has come into view. */
  | { type: 'showing' }
  | { type: 'chooseFolder' }
  | { type: 'chooseModels'; use: keyof ChosenModels }
  | { type: 'setKey' }
  | { type: 'run' | 'estimate'; choice: RunChoice }
  | { type: 'openCase'; case_id: string }
  | { type: 'draft' }
  | { type: 'listPast' }
  | { type: 'openPast'; name: string }
  | { type: 'compare'; names: [string, string] };

export type AskChoice = Omit<AskRequest, 'root' | 'server' | 'model'>;

export type FromAsk =
  { type: 'ask'; choice: AskChoice } | { type: 'save'; job: string; suite: string; case: Case };

export type ToAsk = { type: 'saved'; job: string; case_id: string; suite: string; fault?: string };

export const isEditors = (model: string): boolean => model.startsWith(EDITOR_PREFIX);

/** The most that a run on these models can use. */
export function ceilingText(models: readonly string[], capUsd: number): string {
  const quota = `${count(TOKEN_CAP, 'token')} of the editor's quota`;
  if (!models.some(isEditors)) return `At most ${dollars(capUsd)}`;
  return models.every(isEditors) ? `At most ${quota}` : `At most ${dollars(capUsd)} and ${quota}`;
}
