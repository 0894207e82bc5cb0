import type { TriageRule } from './rule.ts';

export const wrongFollowUp: TriageRule = {
  id: 'wrong-follow-up',
  code: 'AX9503',
  group: 'runs',
  severity: 'warning',
  summary: "After a tool's result, the model did not take the next step.",
  rationale:
    'Once a task is under way, the model steers by the last result more than by the catalog. The finding stands on the tool that gave that result.',
  citations: [],
  remedy:
    'Make the result say plainly what is left to do, and give the values that the next call needs under the names of its parameters.',
  place: 'handler',
  says: ({ route, other, detail }) =>
    `After the result of ${route}, the model ${[detail, other].filter(Boolean).join(' ')}`,
};
