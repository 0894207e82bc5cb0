import type { Evidence } from '../../formats/finding.ts';
import { isObject, member, type Json, type JsonObject } from '../../formats/json.ts';
import type { Connection } from '../../mcp/connection.ts';
import { frameEvidence, labelOf, replyEvidence, type Frame, type Reply } from '../../mcp/frame.ts';
import type { Answerer } from '../../mcp/server-requests.ts';
import { CaseFailure } from './failure.ts';

/** What a result with `isError` counts as, whatever its text says. */
const TOOL_ERROR_CODE = -32000;

export type Answered = Exclude<Reply, { kind: 'lost' }>;

export interface Called {
  /** Undefined for a success. */
  code?: number;
  /** Empty for a JSON-RPC error. */
  result: JsonObject;
  reply: Answered;
  evidence: Evidence[];
}

/** Shared with the session, which is made first. */
export interface Desk {
  answer?: Answerer;
}

/** A connection that is as strict as a manifest's verdicts need: what breaks JSON-RPC ends the case. */
export class Client {
  /** No later case can rely on it. */
  broken = false;
  /** While set, an error without an id that this accepts is no fault. */
  acceptsWithoutId?: (frame: Frame) => boolean;
  private stray?: Frame;

  constructor(
    readonly connection: Connection,
    readonly timeoutMs: number,
    readonly desk: Desk,
  ) {
    connection.session.observe((frame) => {
      const { direction, kind, message, request, repeated } = frame;
      if (direction === 'sent' || (kind !== 'result' && kind !== 'error')) return;
      const hasNoId = kind === 'error' && (message?.id ?? null) === null;
      const fits = request && !repeated && (hasNoId || message?.id === request.message?.id);
      if (fits || (hasNoId && this.acceptsWithoutId?.(frame))) return;
      this.stray ??= frame;
      void this.close();
    });
  }

  get modern(): boolean {
    return this.connection.handshake.modern;
  }

  async request(method: string, params?: JsonObject): Promise<Answered> {
    return this.answered(await this.connection.request(method, params, { timeoutMs: this.timeoutMs }));
  }

  async call(tool: JsonObject, args: JsonObject, timeoutMs: number = this.timeoutMs): Promise<Called> {
    return this.called(await this.connection.callTool(tool, args, { timeoutMs }));
  }

  /** Judges the reply to a tool call. */
  called(unchecked: Reply): Called {
    const reply = this.answered(unchecked);
    const evidence = replyEvidence(reply);
    const malformed = (what: string): CaseFailure => {
      this.broken = true;
      return new CaseFailure('transport-error', `The reply to ${asked(reply)} ${what}.`, evidence);
    };
    if (reply.kind === 'error') {
      if (reply.code === undefined) throw malformed('is an error without a numeric code');
      return { code: reply.code, result: {}, reply, evidence };
    }
    if (!isObject(reply.result)) throw malformed('has a result that is no object');
    const { isError = false } = reply.result;
    if (typeof isError !== 'boolean') throw malformed('has an isError that is no boolean');
    return { code: isError ? TOOL_ERROR_CODE : undefined, result: reply.result, reply, evidence };
  }

  close(): Promise<void> {
    return this.connection.session.close();
  }

  private answered(reply: Reply): Answered {
    const { stray } = this;
    if (reply.kind !== 'lost' && (!stray || stray.seq > reply.received.seq)) return reply;
    this.broken = true;
    if (reply.kind === 'lost' && !stray) throw lost(reply, this.connection.session.lastWords());
    const message = `In place of a reply to ${asked(reply)} came one with another id.`;
    throw new CaseFailure('transport-error', message, [reply.sent, stray!].map(frameEvidence));
  }
}

const asked = ({ sent }: Reply): string => labelOf(sent.message);

export function lost(reply: Reply & { kind: 'lost' }, lastWords: Evidence[]): CaseFailure {
  const evidence: Evidence[] = [
    ...replyEvidence(reply),
    { kind: 'process', text: `The server ${reply.message}.` },
    ...lastWords,
  ];
  if (reply.cause === 'timeout') {
    return new CaseFailure(
      'transport-timeout',
      `The server did not answer ${asked(reply)} in time.`,
      evidence,
    );
  }
  return ['closed', 'unreachable', 'cancelled'].includes(reply.cause)
    ? new CaseFailure(
        'transport-closed',
        `The server went away before it answered ${asked(reply)}.`,
        evidence,
      )
    : new CaseFailure('transport-error', `The server gave no usable reply to ${asked(reply)}.`, evidence);
}

export function resultOf(reply: Answered): Json | undefined {
  return reply.kind === 'result' ? reply.result : undefined;
}

/** Completes "The call …" for one that failed. */
export function howItFailed({ reply, code }: Called): string {
  return reply.kind === 'error' ? `gave the JSON-RPC error ${code}` : 'gave a result with isError';
}

/** What a model would read of a result or an error. */
export function textOf({ reply, result }: Called): string {
  if (reply.kind === 'error') return reply.message;
  const blocks = Array.isArray(result.content) ? result.content : [];
  return blocks
    .map((block) => member(block, 'text'))
    .filter((text) => typeof text === 'string')
    .join('\n');
}
