import type { JsonObject } from '../formats/json.ts';
import type { TranscriptFormat } from '../formats/names.ts';
import type { Usage } from '../formats/trial.ts';
import type { SeenKeys } from './seen-keys.ts';

// What a transcript does not say is undefined here, never a default.

export interface Answer {
  text?: string;
  structured?: JsonObject;
  /** `denied`: the user or the host refused the call, so the server never saw it. */
  outcome: 'ok' | 'error' | 'denied' | 'unknown';
  /** The format has no error flag, so the outcome was read from the text. */
  isInferred?: boolean;
  /** In characters, before a host cut it. */
  size?: number;
  ms?: number;
}

export interface Call {
  kind: 'call';
  tool: string;
  server?: string;
  /** One of the host's own tools. */
  isBuiltin: boolean;
  arguments?: JsonObject;
  unparsable?: string;
  /** The number of the model's turn that made it, in its conversation. */
  turn: number;
  at?: string | number;
  answer?: Answer;
}

export interface Turn {
  kind: 'turn';
  text: string;
  model?: string;
  usage?: Usage;
}

export interface Source {
  format: TranscriptFormat;
  file: string;
  line: number;
}

/** One request of a user and all that followed it: what a trial is to a case. */
export interface Episode {
  source: Source;
  /** Tells conversations apart. */
  conversation: number;
  request?: string;
  at?: string | number;
  steps: (Turn | Call)[];
  /** Characters of text held. */
  size: number;
  /** A long episode comes in parts. This is the last call of the part before. */
  previous?: Call;
}

/** Takes what the readers find. */
export interface Sink {
  conversations: number;
  /** Calls that an earlier line or file held too. */
  repeated: number;
  /** Results whose call is in no transcript. */
  unpaired: number;
  /** Keys of the calls and turns that have been counted. */
  seen: SeenKeys;
  take(episode: Episode): void;
}

export interface Reader {
  /** The record's format, or undefined if it is none of this reader's. */
  read(record: JsonObject, file: string, line: number): TranscriptFormat | undefined;
  endFile?(): void;
  end?(): void;
}
