import { isObject } from '../../formats/json.ts';
import type { RequestRule } from '../battery/request-rule.ts';
import { SPEC } from '../citations.ts';
import { answerOf } from '../finding.ts';

export const pingFailed: RequestRule = {
  id: 'ping-failed',
  code: 'AX7015',
  group: 'protocol',
  severity: 'error',
  summary: 'The server does not answer `ping` with an empty result.',
  rationale:
    'Hosts ping to see that a server is alive, and restart one that fails. Revision 2026-07-28 has no ping, so none is sent there.',
  citations: [SPEC.ping],
  remedy: 'Answer ping with the result {}.',
  *requests({ connection }) {
    if (connection.handshake.modern) return;
    yield {
      what: 'ping',
      method: 'ping',
      judge(reply) {
        if (reply.kind !== 'result') {
          return {
            message: `Sent a ping, the server ${answerOf(reply)}. Hosts that check its health take it for dead.`,
          };
        }
        if (!isObject(reply.result) || Object.keys(reply.result).every((key) => key === '_meta'))
          return undefined;
        return {
          message: 'The result of ping is not empty. Strict hosts reject it, and take the server for dead.',
        };
      },
    };
  },
};
