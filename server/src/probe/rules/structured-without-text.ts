import { valueAt } from '../../formats/json.ts';
import type { Reply } from '../../mcp/frame.ts';
import { SPEC } from '../citations.ts';
import { about, answeredCalls, succeeded, type ToolRule } from '../tools/trial.ts';

/** The Python SDK sends no text for an empty list or None, which it wraps as `{"result": …}`. */
const LONGEST_EMPTY = '{"result":null}'.length;

export const structuredWithoutText: ToolRule = {
  id: 'structured-without-text',
  code: 'AX8006',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A result has `structuredContent` but no text.',
  rationale: 'A host that passes on only `content` shows the model an empty result.',
  citations: [SPEC.tools],
  remedy: 'Also return the same JSON in a text block.',
  *judge(trial) {
    for (const call of answeredCalls(trial).filter(succeeded)) {
      const { text, data = null } = call.reading;
      if (text !== '' || JSON.stringify(data).length <= LONGEST_EMPTY || hasBlocks(call.reply)) continue;
      yield {
        ...about(trial, call),
        message: `${trial.tool.name} returns structuredContent but no text, so a host that passes on only the content shows the model nothing.`,
      };
    }
  },
};

function hasBlocks(reply: Reply): boolean {
  return reply.kind === 'result' && valueAt(reply.result, ['content', 0]) !== undefined;
}
