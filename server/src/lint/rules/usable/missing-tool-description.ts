import { isObject } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { DEFINE_TOOLS } from '../../text/citations.ts';
import { askForWords } from '../../text/fixes.ts';

const inputSchema = { type: 'object', properties: {} };

export const missingToolDescription: Rule = {
  id: 'missing-tool-description',
  code: 'AX4001',
  group: 'usable',
  severity: 'warning',
  summary: 'A tool has no description.',
  rationale: 'A model chooses among tools by their descriptions. With none, it guesses from the name.',
  citations: [DEFINE_TOOLS],
  remedy: 'Say what the tool does, when to use it and what it returns.',
  remedyIn: {
    pydantic: 'Give the function a docstring that says what it does, when to use it and what it returns.',
  },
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
      message: `${tool.name ? `"${tool.name}"` : 'The tool'} has no description, so a model must guess from its name.`,
      fixes: [askForWords('Write a description', path, '')],
    });
  },
};
