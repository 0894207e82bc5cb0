import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { DEFINE_TOOLS } from '../../text/citations.ts';
import { example } from '../../text/example.ts';
import {
  describingFixes,
  explainsItself,
  HOW_TO_DESCRIBE,
  isNamedInDescription,
  isSelfEvident,
} from '../../text/explained.ts';
import { topParametersOf } from '../../text/parameters.ts';
import { mustBeSent } from '../../text/needed.ts';

const withScope = (schema: { description?: string }): Json =>
  example('list_issues', 'List issues.', { scope: { type: 'string', ...schema } });

export const undescribedOptionalParameter: Rule = {
  id: 'undescribed-optional-parameter',
  code: 'AX4002',
  group: 'usable',
  severity: 'info',
  summary: 'An optional parameter is described nowhere.',
  rationale:
    "A model either never uses it or guesses at its meaning. Enums, objects with named members, names that speak for themselves and parameters that the tool's description covers are left alone.",
  citations: [DEFINE_TOOLS],
  remedy: 'Say what the parameter does, and what happens without it.',
  remedyIn: HOW_TO_DESCRIBE,
  examples: {
    bad: [withScope({})],
    good: [withScope({ description: 'Key of the one project to look in.' })],
  },
  checkTool({ tool, report }) {
    for (const parameter of topParametersOf(tool)) {
      if (parameter.text || mustBeSent(parameter, tool) || explainsItself(parameter)) continue;
      if (isSelfEvident(parameter) || isNamedInDescription(parameter, tool)) continue;
      report({
        path: parameter.node.path,
        anchor: 'key',
        message: `The parameter "${parameter.name}" is described nowhere, so a model may misuse or ignore it.`,
        fixes: describingFixes(parameter),
      });
    }
  },
};
