import type { TriageRule } from './rule.ts';

export const searchMissedRoute: TriageRule = {
  id: 'search-missed-route',
  code: 'AX9513',
  group: 'runs',
  severity: 'warning',
  summary: 'The tool that finds actions never returned the one that the case expects.',
  rationale:
    'On a dynamic surface a model knows only the actions that a search has shown it, so the description of the right one was never read. The finding stands on the tool that searched.',
  citations: [],
  remedy:
    "Rank the action higher for this query, or add the query's words to its aliases. A case with fixed calls can hold the ranking.",
  place: 'handler',
  says: ({ route, other, detail }) => `${route} never returned ${other}, when asked for ${detail}`,
};
