import type { TriageRule } from './rule.ts';

export const schemaRejected: TriageRule = {
  id: 'schema-rejected',
  code: 'AX9504',
  group: 'runs',
  severity: 'error',
  summary: "A provider rejected a tool's name or schema.",
  rationale:
    "The provider refuses the whole request, so none of the server's tools can be used with its models. The schema was sent as the server lists it.",
  citations: [],
  remedy: "Change what the provider's message names. `lint` often has a patch for it.",
  place: 'schema',
  says: ({ tool, detail }) =>
    `A provider rejected ${tool ?? 'one of the tools'}, saying ${JSON.stringify(detail)}`,
};
