import type { Json, JsonObject } from '../json.ts';
import type { CallOutcome, ItemName, SessionCommand } from '../session.ts';

export const keyOf = ({ kind, name }: ItemName): string => `${kind} ${name}`;

/** A call that was sent. Its result stays in its job's trace. */
export interface PastCall extends ItemName {
  id: string;
  /** Milliseconds since 1970. */
  at: number;
  arguments: JsonObject;
  status: CallOutcome['status'];
  duration_ms?: number;
}

/** What a folder keeps of its manual calls, without secrets. Both are oldest first. */
export interface ToolsMemory {
  /** By `keyOf`. */
  drafts: Record<string, JsonObject>;
  history: PastCall[];
}

/** `restart` is a new job, which reads the configuration again and builds. */
export type ToolsCommand = SessionCommand | { type: 'restart' };

export type FromTools =
  /** Answered with a `reply` of the same `ticket`. */
  | { type: 'command'; ticket: number; command: ToolsCommand }
  | { type: 'draft'; key: string; arguments: JsonObject; schema?: Json }
  /** Its history and its arguments. */
  | { type: 'forget'; key: string };

export type ToTools =
  | { type: 'reply'; ticket: number; value?: unknown; error?: string }
  | ({ type: 'memory'; folder: string } & ToolsMemory)
  | { type: 'history'; history: PastCall[] };
