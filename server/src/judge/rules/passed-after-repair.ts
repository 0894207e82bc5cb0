import type { TriageRule } from './rule.ts';

export const passedAfterRepair: TriageRule = {
  id: 'passed-after-repair',
  code: 'AX9511',
  group: 'runs',
  severity: 'info',
  summary: 'A trial passed only after a call had been refused.',
  rationale:
    'Each repair costs a turn, and a weaker model may not find it. What the error taught the model could have been in the catalog.',
  citations: [],
  remedy: 'Move what the error says into the schema or the description.',
  place: 'parameter',
  says: ({ route, parameter, other, detail }) =>
    other === undefined
      ? `The model had to mend a refused call to ${route}${detail ? `, as ${parameter ? `"${parameter.slice(1)}"` : 'its input'} ${detail}` : ''}`
      : `The model tried ${other}, which does not exist, before it found ${route}`,
};
