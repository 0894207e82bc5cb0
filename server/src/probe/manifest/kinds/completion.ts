import { valueAt } from '../../../formats/json.ts';
import { count } from '../../../formats/words.ts';
import { replyEvidence } from '../../../mcp/frame.ts';
import { relabel, type Probe } from '../case-run.ts';
import { CaseFailure } from '../failure.ts';

export const completion: Probe<'completion'> = async (probe, run) => {
  const { ref_type, ref_uri, argument_name: name, argument_value: value, max_values: limit } = probe;
  if (!run.client.connection.declares('completions')) {
    run.notExercised = 'The server does not declare completions.';
    return;
  }
  const ref = { type: ref_type, [ref_type === 'ref/prompt' ? 'name' : 'uri']: ref_uri };
  const subject = `The completion of "${name}"`;
  run.attempts++;
  const reply = await run.client
    .request('completion/complete', { ref, argument: { name, value } })
    .catch(relabel(['transport-timeout'], 'completion-stalled-request', `${subject} got no reply.`));
  const evidence = replyEvidence(reply);
  if (reply.kind === 'error') {
    throw JSON.stringify(reply.error).includes(name)
      ? new CaseFailure(
          'completion-argument-unknown',
          `${subject} gave an error about that argument.`,
          evidence,
        )
      : new CaseFailure('completion-invalid-request', `${subject} gave an error.`, evidence);
  }
  const values = valueAt(reply.result, ['completion', 'values']);
  if (!Array.isArray(values) || !values.every((each) => typeof each === 'string')) {
    throw new CaseFailure(
      'completion-invalid-request',
      `${subject} gave no list of strings in completion.values.`,
      evidence,
    );
  }
  if (values.length <= limit) return;
  const message = `${subject} gave ${count(values.length, 'value')}; "max_values" is ${limit}.`;
  throw new CaseFailure('completion-value-flood', message, evidence, {
    bound: 'max_values',
    limit,
    observed: values.length,
  });
};
