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

const withRef = (schema: { description?: string }): Json =>
  example('close_issue', 'Close an issue.', { ref: { type: 'string', ...schema } }, { required: ['ref'] });

export const undescribedRequiredParameter: Rule = {
  id: 'undescribed-required-parameter',
  code: 'AX0002',
  group: 'usable',
  severity: 'warning',
  summary: "A required parameter has no description, and the tool's description does not name it.",
  rationale:
    'The model must send a value and has only the name to go by. An entry in the `Args:` list of a docstring counts as a description. For a name that speaks for itself, such as `title` or `issue_number`, this is only advice.',
  citations: [DEFINE_TOOLS],
  remedy: 'Say what the value means, its form and where it comes from.',
  remedyIn: HOW_TO_DESCRIBE,
  examples: { bad: [withRef({})], good: [withRef({ description: 'Key of the issue, such as "WEB-12".' })] },
  checkTool({ tool, report }) {
    for (const parameter of topParametersOf(tool)) {
      if (parameter.text || !mustBeSent(parameter, tool) || explainsItself(parameter)) continue;
      if (isNamedInDescription(parameter, tool)) continue;
      const isPlain = isSelfEvident(parameter) || parameter.schema.format !== undefined;
      report({
        path: parameter.node.path,
        anchor: 'key',
        message: `The parameter "${parameter.name}" is described nowhere, so a model must guess what to send.`,
        severity: isPlain ? 'info' : undefined,
        fixes: describingFixes(parameter),
      });
    }
  },
};
