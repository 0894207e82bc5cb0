import type { Rule } from '../../rule.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, safe } from '../../schema/fixes.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

export const repeatedChoice: Rule = {
  id: 'repeated-choice',
  code: 'AX1012',
  group: 'valid',
  severity: 'warning',
  summary: 'An `enum` lists the same value twice.',
  rationale:
    'JSON Schema says that the choices should be distinct, and ajv refuses a draft-07 schema in which they are not. A repeat often stands where another choice was meant.',
  citations: [],
  remedy: 'Remove the repeat, or change it to the choice that was meant.',
  examples: {
    bad: [toolTaking({ state: { type: 'string', enum: ['open', 'closed', 'open'] } })],
    good: [toolTaking({ state: { type: 'string', enum: ['open', 'closed'] } })],
  },
  watches: (keyword) => keyword === 'enum',
  checkKeyword(keyword, node, { report }) {
    const choices = node.schema.enum;
    if (!Array.isArray(choices) || new Set(choices).size === choices.length) return;
    const seen = new Set();
    choices.forEach((choice, index) => {
      if (!seen.has(choice)) return void seen.add(choice);
      const path = at(node, keyword, index);
      report({
        path,
        message: `The enum of ${subjectOf(node)} repeats ${shown(choice)}. Some validators refuse the schema for it.`,
        fixes: [safe('Remove the repeat', remove(path))],
      });
    });
  },
};
