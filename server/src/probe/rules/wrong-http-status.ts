import type { Finding } from '../../formats/finding.ts';
import type { Reply } from '../../mcp/frame.ts';
import type { RequestProbe, RequestRule } from '../battery/request-rule.ts';
import { SPEC } from '../citations.ts';
import { HEADER_MISMATCH } from '../error-codes.ts';
import { findingOf } from '../finding.ts';
import { NO_SUCH_TOOL } from './unknown-tool-accepted.ts';
import { MADE_UP_REVISION } from './version-negotiation.ts';

export const wrongHttpStatus: RequestRule = {
  id: 'wrong-http-status',
  code: 'AX7023',
  group: 'protocol',
  severity: 'error',
  summary:
    'The server answers a notification, an unknown session or a wrong header with the wrong HTTP status.',
  rationale:
    'Hosts and gateways act on the status: 202 ends a notification, 404 makes a host open a new session, and 400 stops a request whose headers say something other than its body. A 400 for an unknown session, as in the examples of the official SDKs, is only advice.',
  citations: [SPEC.transports, SPEC.modernHttp],
  remedy: 'Answer with the status that the message names.',
  *requests({ connection, mayCall }) {
    const { channel } = connection.session;
    const { modern, revision } = connection.handshake;
    if (channel.transport !== 'http') return;
    if (modern) {
      yield mismatch('Mcp-Method', 'prompts/list');
      yield mismatch('MCP-Protocol-Version', MADE_UP_REVISION);
      const call = { method: 'tools/call', params: { name: NO_SUCH_TOOL, arguments: {} } };
      if (mayCall && connection.declares('tools'))
        yield { ...mismatch('Mcp-Name', `${NO_SUCH_TOOL}_either`), ...call };
      return;
    }
    if (channel.hasSession?.()) {
      yield withHeader('Mcp-Session-Id', 'mcp-assay-no-such-session', ({ kind, status }) =>
        status === 404
          ? undefined
          : {
              severity: kind === 'result' || (status ?? 500) >= 500 ? 'warning' : 'info',
              message: `The server answers an unknown session id with HTTP ${status ?? 'silence'} instead of 404, so a host whose session has ended does not open a new one.`,
              remedy: 'Answer a session id that is not, or no longer, known with HTTP 404.',
            },
      );
    }
    if (revision < '2025-06-18') return;
    yield withHeader('MCP-Protocol-Version', MADE_UP_REVISION, ({ kind }) =>
      kind === 'result'
        ? {
            severity: 'warning',
            message:
              'The server serves a request whose MCP-Protocol-Version header names no real revision, instead of answering HTTP 400.',
            remedy: 'Answer a version that the server does not have with HTTP 400.',
          }
        : undefined,
    );
  },
};

function withHeader(name: string, value: string, judge: RequestProbe['judge']): RequestProbe {
  return {
    what: `a request with a wrong ${name} header`,
    method: 'tools/list',
    headers: { [name]: value },
    judge,
  };
}

function mismatch(name: string, value: string): RequestProbe {
  return withHeader(name, value, (reply: Reply) => {
    if (reply.status === 400 && reply.kind === 'error' && reply.code === HEADER_MISMATCH) return undefined;
    return {
      severity: reply.kind === 'result' ? undefined : reply.status === 400 ? 'info' : 'warning',
      message: `A request whose ${name} header does not match its body is not refused with HTTP 400 and error -32020, so a gateway that goes by the header is misled.`,
      remedy: 'Compare the header with the body, and refuse a mismatch with HTTP 400 and error -32020.',
    };
  });
}

/** `status` is that of `notifications/initialized` over Streamable HTTP. */
export function judgeNotificationStatus(status: number | undefined): Finding[] {
  if (status === undefined || status === 202) return [];
  return [
    findingOf(wrongHttpStatus, {
      cause: 'notification',
      severity: status >= 400 ? undefined : 'warning',
      message: `The server answers a notification with HTTP ${status} instead of 202. Strict hosts fail right after the handshake.`,
      remedy: 'Answer a notification with HTTP 202 and no body.',
      evidence: [{ kind: 'http', text: `notifications/initialized: HTTP ${status}` }],
    }),
  ];
}
