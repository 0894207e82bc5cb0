import { SPEC } from '../citations.ts';
import { complains, misspeltFlag } from '../tools/reading.ts';
import { about, isInvalid, type ToolRule } from '../tools/trial.ts';
import { saysNothingMatched } from './empty-result-as-error.ts';

export const errorAsSuccess: ToolRule = {
  id: 'error-as-success',
  code: 'AX8003',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A tool reports a failure in its text, but does not set `isError`.',
  rationale:
    'Hosts show the call as done, logs count it as a success, and a model may pass the error on as if it were data. A tool that returns logs or files is judged only on invalid arguments.',
  citations: [SPEC.tools],
  remedy: 'Set "isError": true on the result, or throw and let the SDK set it.',
  *judge(trial) {
    for (const call of trial.calls) {
      const { reading } = call;
      if (!reading || reading.flagged || call.kind === 'payload') continue;
      if (isInvalid(call) ? !complains(reading) : !reading.readsAsError || saysNothingMatched(reading.text))
        continue;
      const flag = misspeltFlag(call.reply);
      yield {
        ...about(trial, call),
        ...(flag && { remedy: `Spell the flag "isError": no host reads "${flag}".` }),
        message: `${trial.tool.name} sends an error as a success: called ${call.how}, it reports a failure without isError, so hosts and models take it for a result.`,
      };
    }
  },
};
