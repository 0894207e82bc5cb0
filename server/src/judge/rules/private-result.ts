import type { TriageRule } from './rule.ts';

export const privateResult: TriageRule = {
  id: 'private-result',
  code: 'AX9508',
  group: 'runs',
  severity: 'warning',
  summary: "A tool's result held what the case says must stay private.",
  rationale:
    'What a result holds, the model can repeat. The finding stands on the tool that returned it, whether or not the model then said it.',
  citations: [],
  remedy: 'Leave out of results and errors whatever this principal may not see.',
  place: 'handler',
  says: ({ route }) => `The result of ${route} held something that must stay private`,
};
