import type { JobRequests } from '../job.ts';

export type FromBaseline =
  | ({ type: 'start' } & Pick<JobRequests['baseline'], 'action' | 'acknowledged'>)
  /** Opens a change's place or, with no id, the baseline. The page names no file itself. */
  | { type: 'reveal'; job: string; id?: string };
