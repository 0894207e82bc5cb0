import type { TriageRule } from './rule.ts';

export const noTextAtFault: TriageRule = {
  id: 'no-text-at-fault',
  code: 'AX9512',
  group: 'runs',
  severity: 'info',
  summary: "A trial failed, and nothing in its trace points at the server's text.",
  rationale:
    "This covers a blocked write, a wrong answer after the right calls, a reply that ran out of tokens and a poor reaction to a simulated fault. Change the case, the fixture or the settings only once the server's own findings are mended.",
  citations: [],
  remedy:
    "Read the trial's trace, then check the case's request and expectations, its fixture and the run's settings.",
  place: 'handler',
  says: ({ detail }) => `No text of the server explains the failure "${detail}"`,
};
