import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { parametersOf, type Parameter } from '../../text/parameters.ts';

const CLAIMS = [
  {
    type: 'array',
    says: /^(?:an? |the |optional )?(?:comma|space)[- ](?:separated|delimited)\b/i,
    unless: /\barray\b/i,
  },
  {
    type: 'string',
    says: /^(?:an? |the |optional )?array of\b/i,
    unless: /json|string(?!s)|separated|encoded|serial/i,
  },
  { type: 'boolean', says: /^(?:the )?(?:maximum |max )?number of\b/i, unless: /\btrue\b/i },
];

function contradiction({ schema, text }: Parameter): string | undefined {
  const claim = CLAIMS.find(({ type }) => type === schema.type);
  const said = claim?.says.exec(text)?.[0];
  return said && !claim?.unless.test(text) ? said : undefined;
}

const withLabels = (description: string): Json =>
  example('list_issues', 'List issues.', {
    labels: { type: 'array', items: { type: 'string' }, description },
  });

export const typeMismatch: Rule = {
  id: 'type-mismatch',
  code: 'AX5011',
  group: 'consistent',
  severity: 'warning',
  summary: 'A description asks for another type than the schema.',
  rationale:
    'Text taken from a REST API often asks for a comma-separated string where the schema wants an array, or the reverse. A model that follows it has its call refused.',
  citations: [],
  remedy: 'Describe the value in the form that the schema accepts.',
  examples: {
    bad: [withLabels('Comma-separated list of labels.')],
    good: [withLabels('Labels that each issue must carry.')],
  },
  checkTool({ tool, report }) {
    for (const parameter of parametersOf(tool)) {
      const said = contradiction(parameter);
      if (!said) continue;
      report({
        path: parameter.textPath,
        message: `The text says "${said}", but the type of "${parameter.name}" is ${parameter.schema.type}.`,
        fixes: [parameter.askForWords('Correct the text')],
      });
    }
  },
};
