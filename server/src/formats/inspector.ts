import type { JobEvent } from './events.ts';

/** `full_length` is there when `text` was cut short. */
export type ShownEvent = JobEvent & { full_length?: number };

/** By position, in the order that the job's findings arrived. The inspector never names a file itself. */
export interface PatchAddress {
  finding: number;
  patch: number;
}

/** `stale`: the text that the patch would replace has changed since the check. */
export type PatchOutcome = 'applied' | 'stale';

/** Messages from the editor to the inspector. Sent again in order, they rebuild the same view. */
export type ToInspector =
  | { type: 'trust'; trusted: boolean }
  /** A job begins. `subject` names it until the server has given its own name. */
  | { type: 'begin'; subject: string }
  | { type: 'events'; events: ShownEvent[] }
  /** The job's own time, for an inspector that joins late. */
  | { type: 'clock'; at_ms: number }
  | { type: 'stopping' }
  | { type: 'patched'; address: PatchAddress; outcome: PatchOutcome };

export type FromInspector =
  | { type: 'ready' }
  | { type: 'check'; vouch?: boolean }
  | { type: 'cancel' }
  | { type: 'manageTrust' }
  | { type: 'reveal'; finding: number }
  | { type: 'apply'; address: PatchAddress }
  | { type: 'openRule'; rule: string }
  | { type: 'openEvent'; seq: number };
