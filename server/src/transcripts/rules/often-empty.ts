import { readsByName } from '../../judge/trace.ts';
import { isOften, timesOf, type UseRule } from './rule.ts';

export const oftenEmpty: UseRule = {
  id: 'often-empty',
  code: 'AX9804',
  group: 'use',
  severity: 'info',
  summary: 'In real use, a tool often returns an empty list or object.',
  rationale:
    'Models ask it for what it does not hold, or in a form that it does not match. The rule needs at least 3 empty results, in at least two fifths of all. A tool that never returns anything, as one that only writes may not, is left alone.',
  citations: [],
  remedy:
    'Say in the description what is searched and how a query is matched. In an empty result, say what to try next.',
  isAboutDescription: true,
  example: 'empty',
  judge({ name }, { empty, sizes }) {
    if (!isOften(empty, sizes.length, 0.4) || (empty === sizes.length && !readsByName(name)))
      return undefined;
    return { message: `${name} came back empty in ${timesOf(empty, sizes.length, 'successful call')}.` };
  },
};
