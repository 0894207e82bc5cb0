import type { Json } from '../../../formats/json.ts';
import { clip } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { parametersOf } from '../../text/parameters.ts';

const withState = (required: string[]): Json =>
  example('list_issues', 'List issues.', { state: { type: 'string', default: 'open' } }, { required });

export const requiredWithDefault: Rule = {
  id: 'required-with-default',
  code: 'AX5006',
  group: 'consistent',
  severity: 'warning',
  summary: 'A required parameter has a default, which can never apply.',
  rationale:
    'The default tells a model that it may leave the parameter out, and the `required` list makes a validating host refuse that call. A parameter with only one possible value is left alone.',
  citations: [],
  remedy: 'Take the parameter out of "required", or remove its default.',
  remedyIn: {
    zod: 'Convert with `z.toJSONSchema(schema, { io: "input" })`: the default mode describes the parsed output, where defaults are filled in. In a hand-written schema, take the name out of `required`.',
    go: 'Add `omitempty` to the json tag (with mcp-go, drop `mcp.Required()`), or remove the default.',
  },
  examples: { bad: [withState(['state'])], good: [withState([])] },
  checkTool({ tool, report }) {
    for (const parameter of parametersOf(tool)) {
      const { default: value, const: only, enum: choices } = parameter.node.schema;
      if (value === undefined || !parameter.isRequired) continue;
      if (only !== undefined || (Array.isArray(choices) && choices.length === 1)) continue;
      report({
        path: [...parameter.node.path, 'default'],
        message: `"${parameter.name}" is required, so its default ${clip(JSON.stringify(value), 40)} can never apply.`,
        fixes: [parameter.setRequired(false)],
      });
    }
  },
};
