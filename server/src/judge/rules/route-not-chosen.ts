import type { TriageRule } from './rule.ts';

/** A blame's `detail` where `other` is a later step, and no rival. */
export const SKIPPED = 'without first calling';

export const routeNotChosen: TriageRule = {
  id: 'route-not-chosen',
  code: 'AX9501',
  group: 'runs',
  severity: 'warning',
  summary: 'The model did not choose the tool that the case expects.',
  rationale:
    'A model picks a tool by its name and description alone. The finding stands on the description of the right tool, and names the one that took the call.',
  citations: [],
  remedy:
    "Open the description with the task in a user's words, and say when to use this tool and not its siblings.",
  place: 'description',
  says: ({ route, other, detail = 'in place of' }) =>
    other === undefined
      ? `The model never called ${route}, which the request needed`
      : `The model called ${other} ${detail} ${route}`,
};
