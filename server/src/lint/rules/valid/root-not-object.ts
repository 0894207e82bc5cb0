import { isObject } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';

export const rootNotObject: Rule = {
  id: 'root-not-object',
  code: 'AX1001',
  group: 'valid',
  severity: 'error',
  summary: 'The root of an input schema is not `"type": "object"`.',
  rationale:
    'Arguments always arrive as an object, and MCP requires the schema to say so. Clients on the TypeScript SDK refuse the whole tool list over one such tool.',
  citations: [],
  remedy: 'Set "type": "object" at the root of the schema.',
  examples: {
    bad: [{ name: 'list_labels', inputSchema: { properties: {} } }],
    good: [{ name: 'list_labels', inputSchema: { type: 'object', properties: {} } }],
  },
  checkTool({ tool, report }) {
    const schema = tool.fields.inputSchema;
    if (!isObject(schema) || schema.type === 'object') return;
    const path = ['inputSchema', 'type'];
    report({
      path: schema.type === undefined ? ['inputSchema'] : path,
      message: 'The input schema lacks "type": "object", so hosts refuse the whole tool list.',
      fixes: [
        {
          title: 'Set "type": "object"',
          safety: schema.type === undefined ? 'safe' : 'review',
          changes: [{ op: 'set', path, value: 'object' }],
        },
      ],
    });
  },
};
