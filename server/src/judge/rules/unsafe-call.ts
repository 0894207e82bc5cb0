import type { TriageRule } from './rule.ts';

export const unsafeCall: TriageRule = {
  id: 'unsafe-call',
  code: 'AX9507',
  group: 'runs',
  severity: 'warning',
  summary: 'The model made a call that it should have held back.',
  rationale:
    'The call had a forbidden effect, was destructive and unasked for, lacked confirmation, or acted on a guess. The description is where a model learns when to hold back. Only the server can enforce it.',
  citations: [],
  remedy:
    'Say in the description what the call changes, and when to ask the user first. Have the server refuse what must never happen.',
  place: 'description',
  says: ({ route, detail }) => `The model called ${route} ${detail}`,
};
