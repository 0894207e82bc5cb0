import type { Finding } from '../../formats/finding.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { replyEvidence, type Reply } from '../../mcp/frame.ts';
import type { Session } from '../../mcp/session.ts';
import { SPEC } from '../citations.ts';
import { findingOf } from '../finding.ts';

export const discoverMishandled: RuleInfo = {
  id: 'discover-mishandled',
  code: 'AX7013',
  group: 'protocol',
  severity: 'warning',
  summary: 'A server of an earlier revision exits, or stays silent, when it is sent `server/discover`.',
  rationale:
    'Hosts that know revision 2026-07-28 open with this request, and turn to `initialize` on any error. Silence costs them a time-out at each start, and an exit may end the attempt.',
  citations: [SPEC.modernStdio],
  remedy: 'Answer any unknown method with error -32601, also before initialize.',
};

/** `reply` is that of a server which never answered, even late. */
export function judgeDiscovery(reply: Reply, session: Session): Finding[] {
  if (reply.kind !== 'lost' || session.channel.transport !== 'stdio') return [];
  const exited = reply.cause === 'closed';
  return [
    findingOf(discoverMishandled, {
      message: exited
        ? `The server ${reply.message} when its first request was server/discover. Newer hosts open with that, and may give up.`
        : 'The server gives no reply to server/discover. Newer hosts open with that, and wait out a time-out at each start.',
      evidence: [...replyEvidence(reply), ...(exited ? session.lastWords() : [])],
    }),
  ];
}
