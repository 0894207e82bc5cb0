import { member } from '../../formats/json.ts';
import { isSearch } from '../tools/calls.ts';
import {
  about,
  answeredCalls,
  isInvalid,
  succeeded,
  type AnsweredCall,
  type ToolRule,
} from '../tools/trial.ts';

export const blankResult: ToolRule = {
  id: 'blank-result',
  code: 'AX8015',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A successful result has no content at all.',
  rationale:
    'A model cannot tell "there are none" from a tool that did nothing. It is only advice for a search or a list, since the Python SDK sends an empty list this way, and where we guessed an argument.',
  citations: [],
  remedy: 'Say in a text block what was found, even if that is nothing.',
  *judge(trial) {
    const call = answeredCalls(trial).find((each) => !isInvalid(each) && succeeded(each) && isBlank(each));
    if (!call) return;
    const mayBeEmpty =
      call.kind === 'no-match' || isSearch(trial.tool) || Boolean(trial.valid?.guessed.length);
    yield {
      ...about(trial, call),
      severity: mayBeEmpty ? 'info' : undefined,
      message: `Called ${call.how}, ${trial.tool.name} succeeds with blank content, so a model cannot tell whether it worked.`,
    };
  },
};

function isBlank({ reply, reading }: AnsweredCall): boolean {
  const content = reply.kind === 'result' ? member(reply.result, 'content') : undefined;
  const isOnlyText = Array.isArray(content) && content.every((block) => member(block, 'text') === '');
  return isOnlyText && reading.data === undefined;
}
