import type { Evidence } from '../formats/finding.ts';
import { isObject, member, parsed, type Json, type JsonObject } from '../formats/json.ts';
import { exceedsDepth, MAX_DEPTH } from '../formats/limits.ts';
import { clip, quoting } from '../formats/words.ts';
import type { HttpReply, Loss } from './channel.ts';

const EVIDENCE_LENGTH = 400;

export type FrameKind = 'request' | 'result' | 'error' | 'notification' | 'noise';

export interface Frame {
  /** Of its trace event. */
  seq: number;
  direction: 'sent' | 'received';
  kind: FrameKind;
  /** As on the wire, but for secrets. */
  text: string;
  /** Missing for noise. */
  message?: JsonObject;
  /** For a received reply: the request that has its id, even if that was answered or given up before. */
  request?: Frame;
  /** For a received reply: its request had one already. */
  repeated?: boolean;
  http?: HttpReply;
  /** It came with bytes that are not UTF-8. */
  garbled?: boolean;
}

export type Outcome =
  | { kind: 'result'; result: Json; received: Frame }
  | { kind: 'error'; code: number | undefined; message: string; error: Json; received: Frame }
  | ({ kind: 'lost' } & Loss);

/** How a request ended. `status` is its HTTP status, if it had one. */
export type Reply = Outcome & { sent: Frame; ms: number; status?: number };

export interface Piece {
  text: string;
  message?: JsonObject;
}

/** The messages in a line or body, and whatever in it is no message. */
export function splitPieces(text: string): Piece[] {
  const value = parsed(text);
  if (isMessage(value)) return [{ text, message: value }];
  if (Array.isArray(value) && value.length > 0 && value.every(isMessage)) {
    return value.map((message) => ({ text: JSON.stringify(message), message }));
  }
  // Output with no line break of its own runs into the next message. Hosts lose that; we go on.
  const start = value === undefined ? text.search(/\{\s*"(jsonrpc|id|result|error|method)"\s*:/) : -1;
  const message = start > 0 ? parsed(text.slice(start)) : undefined;
  if (!isMessage(message) || !('jsonrpc' in message)) return [{ text }];
  return [{ text: text.slice(0, start) }, { text: text.slice(start), message }];
}

/** JSON log lines are objects too, and often have an `id`, a `method` or an `error`. */
function isMessage(value: Json | undefined): value is JsonObject {
  if (!isObject(value)) return false;
  return 'jsonrpc' in value || ('id' in value && ('result' in value || isObject(value.error)));
}

export function kindOf(message: JsonObject | undefined): FrameKind {
  if (!message) return 'noise';
  if (typeof message.method === 'string') return message.id === undefined ? 'notification' : 'request';
  return message.error === undefined || (message.error === null && 'result' in message) ? 'result' : 'error';
}

export function labelOf(message: JsonObject | undefined): string {
  if (typeof message?.method !== 'string') return '';
  const name = member(message.params, 'name');
  return typeof name === 'string' ? `${message.method} ${name}` : message.method;
}

export function outcomeOf(received: Frame): Outcome {
  const { result = null, error = null } = received.message ?? {};
  // Twice the limit: past it a value could overflow the stack of whatever walks it.
  if (exceedsDepth(received.message, MAX_DEPTH * 2)) {
    return {
      kind: 'lost',
      cause: 'too-large',
      message: `sent a reply nested deeper than the limit of ${MAX_DEPTH} levels`,
    };
  }
  if (received.kind === 'result') return { kind: 'result', result, received };
  const [code, message] = [member(error, 'code'), member(error, 'message')];
  return {
    kind: 'error',
    code: typeof code === 'number' ? code : undefined,
    message: typeof message === 'string' ? message : JSON.stringify(error),
    error,
    received,
  };
}

export function frameEvidence({ direction, kind, http, text, seq }: Frame): Evidence {
  const noise = http ? 'http' : 'stdout';
  return { kind: kind === 'noise' ? noise : direction, text: clip(text, EVIDENCE_LENGTH), seq };
}

/** The request and, if there was one, its reply. */
export function replyEvidence(reply: Reply): Evidence[] {
  return (reply.kind === 'lost' ? [reply.sent] : [reply.sent, reply.received]).map(frameEvidence);
}

/** Completes the sentence "The server …" for a reply that is no result. */
export function describeFailure(reply: Exclude<Reply, { kind: 'result' }>): string {
  if (reply.kind === 'lost') return reply.message;
  return `answered with error ${reply.code ?? 'without a code'}${quoting(clip(reply.message, 200))}`;
}
