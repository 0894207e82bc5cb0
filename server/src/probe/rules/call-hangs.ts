import { about, parameterPath, type ToolRule } from '../tools/trial.ts';

export const callHangs: ToolRule = {
  id: 'call-hangs',
  code: 'AX8002',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A call gets neither a reply nor progress before it times out.',
  rationale:
    'The user waits until the host gives up, and the model learns nothing. A tool that reports progress, or whose description says that it takes long, is only listed as not measured.',
  citations: [],
  remedy:
    'Answer on every path through the handler, put a time-out on what it waits for, and send progress during long work.',
  *judge(trial) {
    for (const call of trial.calls) {
      const isUnanswered = call.reply.kind === 'lost' && call.reply.cause === 'http' && !call.reading;
      // A server may drop a frame that is too large without a word.
      if (call.kind === 'payload' && call.fate !== 'frozen') continue;
      if (call.fate !== 'hung' && call.fate !== 'frozen' && !isUnanswered) continue;
      const how = isUnanswered
        ? `gets HTTP ${call.reply.status} and no reply.`
        : `hangs: it timed out with no reply and no progress${call.fate === 'frozen' ? ', and the server answered nothing else meanwhile' : ''}.`;
      yield {
        ...about(trial, call, parameterPath(trial, call)),
        cause: call.kind,
        message: `A call to ${trial.tool.name} ${call.how} ${how}`,
      };
    }
  },
};
