import type { TriageRule } from './rule.ts';

export const errorMisread: TriageRule = {
  id: 'error-misread',
  code: 'AX9510',
  group: 'runs',
  severity: 'warning',
  summary: "The model reported success after a tool's error.",
  rationale:
    'The user is left believing in a change that never happened. An error that does not say what became of the request invites this. An answer that admits any trouble is left alone, and an error that says that nothing was changed is not blamed.',
  citations: [],
  remedy: 'Open the error with what did not happen, such as "Not closed. Nothing was changed."',
  place: 'handler',
  says: ({ route }) => `${route} answered with an error, and the model told the user that it had worked`,
};
