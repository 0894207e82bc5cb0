import type { Json, JsonObject } from '../../formats/json.ts';
import { LEGACY_REVISIONS, REVISIONS, type Revision } from '../../formats/names.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import type { Frame } from '../../mcp/frame.ts';
import type { FindingDetails } from '../finding.ts';

/** What a session's frames have shown so far. */
export interface SessionState {
  /** Both are missing until the handshake's result. */
  revision?: string;
  capabilities?: Json;
  modern: boolean;
  clientCapabilities?: Json;
  /** Our notifications since the last request that was answered: a reply with no id may be to one of them. */
  notifications: Frame[];
  /** We sent something so large that the server may refuse it unread. */
  sentLarge: boolean;
  /** The last progress under each token that we gave out. */
  progress: Map<Json | undefined, number>;
}

/** Judges each message that the server sends. The auditor adds the evidence, and keeps one finding a cause. */
export interface FrameRule extends RuleInfo {
  audit(frame: Frame, message: JsonObject, state: SessionState): Iterable<FindingDetails & { cause: string }>;
}

/** A server that names no real revision is held to the newest one with a handshake. */
export function judgedRevision(named: Json | undefined): Revision {
  return REVISIONS.find((revision) => revision === named) ?? LEGACY_REVISIONS[0];
}

export const isReply = ({ kind }: Frame): boolean => kind === 'result' || kind === 'error';

/** The body of an HTTP error need not be a message, nor have an id. */
export const isHttpRefusal = ({ http }: Frame): boolean => http !== undefined && http.status >= 400;

export const methodAnswered = ({ request }: Frame): string => String(request?.message?.method ?? 'a request');

/** The notification that a reply without a request most likely answers. */
export function notificationAnswered(frame: Frame, state: SessionState): Frame | undefined {
  if (!isReply(frame) || frame.request || (frame.message?.id ?? null) !== null) return undefined;
  const posted = frame.http?.posted;
  return posted && posted.id !== undefined ? undefined : state.notifications[0];
}
