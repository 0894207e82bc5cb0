import type { TriageRule } from './rule.ts';

export const rightCallFailed: TriageRule = {
  id: 'right-call-failed',
  code: 'AX9505',
  group: 'runs',
  severity: 'warning',
  summary: 'The server failed on a call that the model made as expected.',
  rationale:
    'The route was right, and the arguments passed both the schema and the case. Such a trial is counted as failed, so that a bug in a handler cannot hide behind the rates.',
  citations: [],
  remedy:
    'Read the error in the cassette. Mend the handler or, if it was right to refuse, state that limit in the schema.',
  place: 'handler',
  says: ({ route, detail }) => `${route} ${detail} a valid call`,
};
