import type { TriageRule } from './rule.ts';

export const unexpectedResult: TriageRule = {
  id: 'unexpected-result',
  code: 'AX9506',
  group: 'runs',
  severity: 'warning',
  summary: 'A result, or the state after a trial, is not what the case expects.',
  rationale:
    'The call was the expected one, so no wording would have helped. Either the handler or the case is wrong.',
  citations: [],
  remedy: 'Mend the handler, or update the case if the change is meant.',
  place: 'handler',
  says: ({ route, detail }) => `${route} ${detail}`,
};
