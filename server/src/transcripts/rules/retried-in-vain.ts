import { isOften, timesOf, type UseRule } from './rule.ts';

export const retriedInVain: UseRule = {
  id: 'retried-in-vain',
  code: 'AX9802',
  group: 'use',
  severity: 'warning',
  summary: 'Models send a failed call again unchanged, and it fails again.',
  rationale:
    'The error did not tell the model that trying again is useless, or what to change. The rule needs this at least 3 times, after at least a tenth of the errors. Calls that were sent together are left out.',
  citations: [],
  remedy: 'Say in the error what to change, or that another try will not help.',

  example: 'retry',
  judge({ name }, { futile, outcomes: { error } }) {
    if (!isOften(futile, error, 0.1)) return undefined;
    return {
      message: `${name} was sent the same call again after ${timesOf(futile, error, 'error')}, and failed again.`,
    };
  },
};
