import { isObject } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';

const inputSchema = { type: 'object', properties: {} };

export const missingToolDescription: Rule = {
  id: 'missing-tool-description',
  code: 'AX4001',
  group: 'usable',
  severity: 'warning',
  summary: 'A tool has no description.',
  rationale: 'A model chooses among tools by their descriptions. With none, it guesses from the name.',
  citations: [],
  remedy: 'Say what the tool does, when to use it and what it returns.',
  examples: {
    bad: [{ name: 'list_labels', inputSchema }],
    good: [{ name: 'list_labels', description: 'List the labels that issues can carry.', inputSchema }],
  },
  checkTool({ tool, report }) {
    const { description = '' } = tool.fields;
    if (!isObject(tool.raw) || typeof description !== 'string' || description.trim()) return;
    const path = ['description'];
    report({
      path,
      message: 'The tool has no description, so a model must guess from its name.',
      fixes: [
        {
          title: 'Write a description',
          safety: 'review',
          changes: [{ op: 'set', path, value: '' }],
          cursor: path,
        },
      ],
    });
  },
};
