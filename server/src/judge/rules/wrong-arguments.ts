import type { TriageRule } from './rule.ts';

export const wrongArguments: TriageRule = {
  id: 'wrong-arguments',
  code: 'AX9502',
  group: 'runs',
  severity: 'warning',
  summary: 'The model chose the right tool and gave it wrong arguments.',
  rationale:
    'The route was clear, so the fault is likely in what the schema says of the parameter: its meaning, its form, or where its value comes from. The finding stands on that parameter.',
  citations: [],
  remedy:
    'Say what the parameter means, where its value comes from and what form it has, with an example or an enum.',
  place: 'parameter',
  says: ({ route, parameter, detail }) =>
    `In the call to ${route}, ${parameter ? `"${parameter.slice(1)}"` : 'the input'} ${detail}`,
};
