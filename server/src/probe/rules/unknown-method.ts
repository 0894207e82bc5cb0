import { SPEC } from '../citations.ts';
import { METHOD_NOT_FOUND } from '../error-codes.ts';
import { answerOf } from '../finding.ts';
import type { RequestRule } from '../battery/request-rule.ts';

/** How the Python SDK before 2.0, and the Go SDK, refuse one. */
const STOCK_REFUSAL = /^Invalid request parameters$|JSON RPC not handled/;

export const unknownMethod: RequestRule = {
  id: 'unknown-method',
  code: 'AX7014',
  group: 'protocol',
  severity: 'error',
  summary: 'A request for a method that the server does not have is not answered with error -32601.',
  rationale:
    'Hosts try optional methods and go by this code. With no reply, which is an error, they wait for a time-out. Another answer is a warning, or advice where it is the habit of an official SDK.',
  citations: [SPEC.messages, SPEC.modernHttp],
  remedy: 'Answer every request whose method is unknown with error -32601.',
  *requests({ connection }) {
    yield {
      what: 'a request for an unknown method',
      method: 'mcp-assay/no-such-method',
      judge(reply) {
        if (reply.kind === 'error' && reply.code === METHOD_NOT_FOUND) {
          if (!connection.handshake.modern || (reply.status ?? 404) === 404) return undefined;
          return {
            severity: 'warning',
            message: `The server answers an unknown method with HTTP ${reply.status}, where revision 2026-07-28 wants 404.`,
            remedy: 'Send error -32601 with HTTP status 404.',
          };
        }
        const isSilent = reply.kind === 'lost' && reply.cause !== 'http';
        const isStock = reply.kind === 'error' ? STOCK_REFUSAL.test(reply.message) : reply.status === 400;
        return {
          severity: isSilent ? undefined : isStock ? 'info' : 'warning',
          message: `Asked for an unknown method, the server ${answerOf(reply)} instead of error -32601. ${isSilent ? 'A host that tries an optional method hangs.' : 'Hosts cannot tell that the method is missing.'}`,
          ...(isStock &&
            !isSilent && {
              remedy:
                'If the server is built on an official SDK, this comes from there and not from your code. A newer version may mend it.',
            }),
        };
      },
    };
  },
};
