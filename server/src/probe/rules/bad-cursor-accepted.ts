import type { RequestRule } from '../battery/request-rule.ts';
import { SPEC } from '../citations.ts';
import { answerOf } from '../finding.ts';

export const badCursorAccepted: RequestRule = {
  id: 'bad-cursor-accepted',
  code: 'AX7017',
  group: 'protocol',
  severity: 'warning',
  summary: 'A server that pages its tools does not refuse a cursor that it never gave out.',
  rationale:
    'A host with a stale cursor then gets some page again, and lists tools twice or not at all. A server with one page may ignore the cursor, as the official SDKs do.',
  citations: [SPEC.pagination],
  remedy: 'Answer an unknown cursor with error -32602.',
  *requests({ catalog, listings }) {
    if (catalog.tools.length === 0) return;
    yield {
      what: 'tools/list with an invalid cursor',
      method: 'tools/list',
      params: { cursor: 'mcp-assay-no-such-cursor' },
      judge(reply) {
        if (reply.kind === 'error' || (reply.kind === 'result' && listings.tools.pages.length === 1))
          return undefined;
        return {
          message: `Sent tools/list with an invalid cursor, the server ${answerOf(reply)} instead of error -32602. A host with a stale cursor cannot tell.`,
        };
      },
    };
  },
};
