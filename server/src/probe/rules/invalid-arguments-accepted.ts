import { SPEC } from '../citations.ts';
import { complains } from '../tools/reading.ts';
import { about, answeredCalls, isInvalid, parameterPath, type ToolRule } from '../tools/trial.ts';

export const invalidArgumentsAccepted: ToolRule = {
  id: 'invalid-arguments-accepted',
  code: 'AX8009',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A call that breaks the input schema succeeds.',
  rationale:
    'The model gets the answer to some other question and never learns that its call was wrong. Extra arguments, and numbers sent as strings, are not tried: the official SDKs let them pass. A number below the minimum is only advice, as a server may raise it.',
  citations: [SPEC.tools],
  remedy: 'Check the arguments against the schema, and answer with "isError" and the name of the parameter.',
  *judge(trial) {
    const call = answeredCalls(trial).find((each) => isInvalid(each) && !complains(each.reading));
    if (!call) return;
    const isClamped =
      call.kind === 'out-of-range' && typeof call.arguments?.[call.parameter ?? ''] === 'number';
    yield {
      ...about(trial, call, parameterPath(trial, call)),
      severity: isClamped ? 'info' : undefined,
      message: `${trial.tool.name} accepts invalid arguments: a call ${call.how} succeeds without validation, so a model never learns of its mistake.`,
    };
  },
};
