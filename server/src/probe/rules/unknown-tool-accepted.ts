import { member } from '../../formats/json.ts';
import type { RequestRule } from '../battery/request-rule.ts';
import { SPEC } from '../citations.ts';
import { answerOf } from '../finding.ts';

export const NO_SUCH_TOOL = 'mcp_assay_no_such_tool';

export const unknownToolAccepted: RequestRule = {
  id: 'unknown-tool-accepted',
  code: 'AX7016',
  group: 'protocol',
  severity: 'warning',
  summary: 'A call to a tool that does not exist gets a success, or no reply.',
  rationale:
    'Models misspell and invent names, and only an error tells them so. A protocol error and a result with `isError` both pass, as the official SDKs differ.',
  citations: [SPEC.tools],
  remedy: 'Answer a name that is not in the catalog with error -32602, and say which name it was.',
  *requests({ catalog, mayCall }) {
    if (!mayCall || catalog.tools.length === 0) return;
    if (catalog.tools.some((tool) => member(tool, 'name') === NO_SUCH_TOOL)) return;
    yield {
      what: 'a call to an unknown tool',
      method: 'tools/call',
      params: { name: NO_SUCH_TOOL, arguments: {} },
      judge(reply) {
        if (reply.kind === 'lost') {
          return {
            message: `Sent a call to an unknown tool, the server ${answerOf(reply)}. A model that misspells a name is left waiting.`,
          };
        }
        if (reply.kind === 'error' || member(reply.result, 'isError')) return undefined;
        return {
          message:
            'A call to an unknown tool comes back as a success, so a model that misspells a name believes that it worked.',
        };
      },
    };
  },
};
