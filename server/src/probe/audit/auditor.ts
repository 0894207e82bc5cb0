import type { Finding } from '../../formats/finding.ts';
import { member, valueAt, type JsonObject } from '../../formats/json.ts';
import { MODERN_REVISION } from '../../formats/names.ts';
import { frameEvidence, type Frame } from '../../mcp/frame.ts';
import type { Session } from '../../mcp/session.ts';
import { findingOf } from '../finding.ts';
import { forbiddenErrorCode } from '../rules/forbidden-error-code.ts';
import { malformedMessage, unreadableBody } from '../rules/malformed-message.ts';
import { malformedResult } from '../rules/malformed-result.ts';
import { replyToNotification } from '../rules/reply-to-notification.ts';
import { NoiseLog } from '../rules/stdout-noise.ts';
import { undeclaredCapability } from '../rules/undeclared-capability.ts';
import { unwantedRequest } from '../rules/unwanted-request.ts';
import { wrongProgress } from '../rules/wrong-progress.ts';
import { wrongReplyId } from '../rules/wrong-reply-id.ts';
import {
  isReply,
  judgedRevision,
  notificationAnswered,
  type FrameRule,
  type SessionState,
} from './frame-rule.ts';

export const FRAME_RULES: readonly FrameRule[] = [
  malformedMessage,
  wrongReplyId,
  replyToNotification,
  malformedResult,
  forbiddenErrorCode,
  unwantedRequest,
  undeclaredCapability,
  wrongProgress,
];

const LARGE_FRAME = 100_000;
const MAX_FINDINGS = 1000;

/** Checks every frame of every session against the revision that the session speaks. */
export class Auditor {
  private readonly states = new WeakMap<Session, SessionState>();
  private readonly found = new Map<string, Finding>();
  private readonly noise = new NoiseLog();
  private readonly notified = new Set<string>();
  private readonly answered = new WeakSet<Frame>();

  see(frame: Frame, session: Session): void {
    // A process that we stop may be cut off in mid-line.
    if (session.ended?.cause === 'cancelled') return;
    const state = this.stateOf(session);
    const { message, request } = frame;
    if (frame.direction === 'sent') return noteSent(frame, state);
    if (!frame.http) this.noise.see(frame);
    if (!message) return this.keep(unreadableBody(frame), frame, request);

    if (frame.kind === 'notification') this.notified.add(String(message.method));
    if (request) this.answered.add(request);
    noteHandshake(frame, message, state);
    const cause = request ?? notificationAnswered(frame, state);
    for (const rule of FRAME_RULES) {
      for (const details of rule.audit(frame, message, state))
        this.keep(findingOf(rule, details), frame, cause);
    }
    if (!isReply(frame)) return;
    state.notifications = state.notifications.filter(({ seq }) => seq > (cause?.seq ?? 0));
  }

  /** Whether any session brought this notification. */
  heard(method: string): boolean {
    return this.notified.has(method);
  }

  /** Also if the reply came after we had stopped waiting. */
  wasAnswered(request: Frame): boolean {
    return this.answered.has(request);
  }

  noiseFindings(): Finding[] {
    return this.noise.findings();
  }

  /** In an order that does not depend on which frame came first. */
  messageFindings(): Finding[] {
    return [...this.found.keys()].sort().map((key) => this.found.get(key)!);
  }

  private keep(finding: Finding | undefined, frame: Frame, cause: Frame | undefined): void {
    if (!finding) return;
    const key = `${finding.code} ${finding.cause} ${finding.tool ?? ''}`;
    if (this.found.has(key) || this.found.size >= MAX_FINDINGS) return;
    this.found.set(key, { ...finding, evidence: (cause ? [cause, frame] : [frame]).map(frameEvidence) });
  }

  private stateOf(session: Session): SessionState {
    const state = this.states.get(session) ?? {
      modern: false,
      notifications: [],
      sentLarge: false,
      progress: new Map(),
    };
    this.states.set(session, state);
    return state;
  }
}

function noteSent(frame: Frame, state: SessionState): void {
  const { method, params } = frame.message ?? {};
  if (frame.kind === 'notification') state.notifications.push(frame);
  state.sentLarge ||= frame.text.length > LARGE_FRAME;
  const token = valueAt(params, ['_meta', 'progressToken']);
  if (token !== undefined) state.progress.set(token, -Infinity);
  const declared =
    method === 'initialize'
      ? member(params, 'capabilities')
      : valueAt(params, ['_meta', 'io.modelcontextprotocol/clientCapabilities']);
  state.clientCapabilities = declared ?? state.clientCapabilities;
}

function noteHandshake({ kind, request }: Frame, { result }: JsonObject, state: SessionState): void {
  const method = kind === 'result' ? request?.message?.method : undefined;
  const offered = member(result, 'supportedVersions');
  const modern = method === 'server/discover' && Array.isArray(offered) && offered.includes(MODERN_REVISION);
  if (!modern && method !== 'initialize') return;
  state.modern = modern;
  state.revision = modern ? MODERN_REVISION : judgedRevision(member(result, 'protocolVersion'));
  state.capabilities = member(result, 'capabilities') ?? {};
}
