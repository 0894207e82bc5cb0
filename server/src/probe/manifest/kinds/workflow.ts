import type { Probe } from '../case-run.ts';
import { atPointer, judge } from '../expect.ts';
import { CaseFailure } from '../failure.ts';
import { fillIn } from '../variables.ts';

export const workflow: Probe<'workflow'> = async ({ repetitions, steps }, run) => {
  for (let repetition = 1; repetition <= repetitions; repetition++) {
    const variables = new Map(run.stage.variables);
    for (const [index, step] of steps.entries()) {
      const subject = `Step ${index + 1}${repetitions > 1 ? ` of repetition ${repetition}` : ''} (${step.tool})`;
      run.attempts++;
      const called = await run.client.call(run.tool(step.tool), fillIn(step.arguments, variables));
      judge(called, step.expect, subject, variables);
      for (const [name, pointer] of Object.entries(step.capture ?? {})) {
        const value = atPointer(called.result, pointer);
        if (value === undefined) {
          throw new CaseFailure(
            'missing-field',
            `${subject} gave a result without ${pointer} to capture.`,
            called.evidence,
          );
        }
        variables.set(name, value);
      }
    }
  }
};
