import { isOften, timesOf, type UseRule } from './rule.ts';

export const oftenFails: UseRule = {
  id: 'often-fails',
  code: 'AX9801',
  group: 'use',
  severity: 'warning',
  summary: "In real use, a large share of a tool's calls end in an error.",
  rationale:
    "Each failed call costs a turn, and some end the task. The rule needs at least 3 errors, in at least a fifth of the answered calls. Calls that the user refused are left out. Where a transcript has no error flag, the result's opening words decide.",
  citations: [],
  remedy:
    "Read the commonest error. If the model sent something wrong, say in that parameter's description what is wanted and where to get it. If not, mend the handler.",

  example: 'error',
  judge({ name, inferred }, { outcomes: { ok, error } }) {
    if (!isOften(error, ok + error, 0.2)) return undefined;
    const basis = inferred > 0 ? ', judging by their text' : '';
    return { message: `${name} failed in ${timesOf(error, ok + error, 'answered call')}${basis}.` };
  },
};
