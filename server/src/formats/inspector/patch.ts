import type { JobEvent } from '../events.ts';
import type { Change } from '../try-report.ts';
import type { PatchOutcome } from './shell.ts';
import type { Topic } from './topic.ts';

export type PatchJob = 'describe' | 'try' | 'improve';

/** A topic, and all that has been done about it. */
export interface Work {
  /** Differs for each text. */
  id: string;
  /** Counts the times that the user has come here from a finding or a command. */
  visit: number;
  topic: Topic;
  /** The user came to have the description improved in one go. */
  wantsImprove?: boolean;
  /** A catalog file stands in for the server. */
  toolsFile?: string;
  /** The id of its last job of each kind. */
  jobs: Partial<Record<PatchJob, string>>;
  /** The visit in which drafts were last asked for. */
  drafted?: number;
  /** What its last `try` is about. */
  tried?: string;
  applied?: { text: string; outcome: PatchOutcome };
}

export interface TrialChoice {
  repeat: number;
  maxCost?: number;
  surface?: string;
  /** Only the cases that expect the tool, and those that it could steal. */
  atStake?: boolean;
  estimateOnly?: boolean;
}

export type ToPatch = { type: 'work'; work?: Work };

export type FromPatch =
  | { type: 'open'; job: string; finding: number; patch?: number }
  | { type: 'chooseTool' }
  | { type: 'draftCases' }
  | { type: 'describe'; maxCost?: number }
  | { type: 'try'; text: string; choice: TrialChoice }
  | { type: 'improve'; choice: TrialChoice }
  /** The job's change that leads to this text. */
  | { type: 'apply' | 'reveal'; job: string; text: string }
  | { type: 'copy'; text: string };

/** The changes that an event reports, each with its place in the source. */
export function changesIn(event: JobEvent): Change[] {
  if (event.type === 'tried') return event.report.changes;
  const isDrafted = event.type === 'described' || event.type === 'improved';
  return isDrafted ? event.report.candidates.flatMap(({ changes }) => changes) : [];
}
