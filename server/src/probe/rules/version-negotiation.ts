import type { Finding } from '../../formats/finding.ts';
import { member, valueAt } from '../../formats/json.ts';
import { LEGACY_REVISIONS } from '../../formats/names.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { replyEvidence, type Reply } from '../../mcp/frame.ts';
import type { Handshake } from '../../mcp/handshake.ts';
import { SPEC } from '../citations.ts';
import { UNSUPPORTED_VERSION } from '../error-codes.ts';
import { answerOf, findingOf, type FindingDetails } from '../finding.ts';

/** Between two real ones, so that a server which accepts a range of dates is caught too. */
export const MADE_UP_REVISION = '2025-01-01';

export const versionNegotiation: RuleInfo = {
  id: 'version-negotiation',
  code: 'AX7012',
  group: 'protocol',
  severity: 'error',
  summary: 'The server agrees to a protocol version that does not exist, or does not offer one that it has.',
  rationale:
    'A server that echoes any version promises a newer host features that it lacks, and one that fails on an unknown version stops working when hosts move on. Refusing `initialize` with an error is a warning, since the specification also shows that as an example.',
  citations: [SPEC.lifecycle, SPEC.modernHttp],
  remedy:
    'Keep a list of the revisions that the server has. Confirm one that is on it; otherwise answer with the newest.',
};

export function judgeAgreedVersion({ modern, revision, reply }: Handshake): Finding[] {
  if (modern || (LEGACY_REVISIONS as readonly string[]).includes(revision)) return [];
  const message =
    'The server answers initialize with a protocol version that no host knows, so they disconnect.';
  return [findingOf(versionNegotiation, { cause: 'unknown', message, evidence: replyEvidence(reply) })];
}

/** `reply` is to the first request of a fresh session, which asked for the made-up revision. */
export function judgeMadeUpVersion(reply: Reply, modern: boolean): Finding[] {
  const details = modern ? modernFault(reply) : legacyFault(reply);
  return details ? [findingOf(versionNegotiation, { ...details, evidence: replyEvidence(reply) })] : [];
}

function legacyFault(reply: Reply): FindingDetails | undefined {
  if (reply.kind !== 'result') {
    return {
      severity: reply.kind === 'error' ? 'warning' : undefined,
      message: `Asked for a protocol version that it does not know, the server ${answerOf(reply)} instead of offering its own. A newer host cannot connect.`,
    };
  }
  if (member(reply.result, 'protocolVersion') !== MADE_UP_REVISION) return undefined;
  return {
    message: `The server confirms the protocol version ${MADE_UP_REVISION}, which does not exist. It echoes whatever a host asks for, and so promises what it cannot do.`,
  };
}

function modernFault(reply: Reply): FindingDetails | undefined {
  const remedy = 'Answer an unknown version with error -32022, and list the known ones in "data.supported".';
  if (reply.kind === 'error' && reply.code === UNSUPPORTED_VERSION) {
    if (Array.isArray(valueAt(reply.error, ['data', 'supported']))) return undefined;
    return {
      remedy,
      message: 'The server refuses an unknown protocol version without listing those that it supports.',
    };
  }
  return {
    remedy,
    // Discovery still tells the host which versions there are.
    severity: reply.kind === 'lost' ? undefined : 'warning',
    message: `Asked for a protocol version that does not exist, the server ${answerOf(reply)} instead of error -32022.`,
  };
}
