import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { neededParameters } from '../../text/needed.ts';

const withSql = (required?: string[]): Json =>
  example('run_query', 'Run a SQL query.', { sql: { type: 'string' } }, { required });

export const neededParameterNotRequired: Rule = {
  id: 'needed-parameter-not-required',
  code: 'AX4013',
  group: 'usable',
  severity: 'warning',
  summary: 'A tool cannot work without a parameter, yet requires nothing.',
  rationale:
    'The schema tells a model that an empty call is fine, and the failure comes from deep inside the server. Only tools that require nothing at all are judged, and only where no text speaks of leaving the parameter out.',
  citations: [],
  remedy: 'List the parameter in "required".',
  remedyIn: {
    zod: 'Remove `.optional()`; in a hand-written schema, list the parameter in `required`.',
    pydantic: "Remove the parameter's default.",
    go: 'Remove `omitempty` from the json tag (with mcp-go, add `mcp.Required()`).',
  },
  examples: { bad: [withSql()], good: [withSql(['sql'])] },
  checkTool({ tool, report }) {
    for (const parameter of neededParameters(tool)) {
      report({
        path: parameter.node.path,
        anchor: 'key',
        message: `"${tool.name}" can hardly work without "${parameter.name}", but the schema lets a model leave it out.`,
        fixes: [parameter.setRequired(true)],
      });
    }
  },
};
