import { capitalised } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at } from '../../schema/fixes.ts';
import { ownerOf } from '../../schema/position.ts';
import { loopClosers } from '../../schema/refs.ts';
import { subjectOf } from '../../schema/wording.ts';

const filter = { $ref: '#/$defs/Filter' };

export const refLoop: Rule = {
  id: 'ref-loop',
  code: 'AX1009',
  group: 'valid',
  severity: 'error',
  summary: 'References lead back to where they began, on the same value.',
  rationale:
    'JSON Schema forbids a schema to apply itself to the same value without end: validators overflow their stack on it. Recursion that descends into a property or an item, as a tree does, is left alone.',
  citations: [],
  remedy: 'Point one of the references at a schema that says what the value is.',
  examples: {
    bad: [
      toolTaking({ filter }, { $defs: { Filter: { $ref: '#/$defs/Query' }, Query: filter } }),
      toolTaking({ filter }, { $defs: { Filter: { anyOf: [{ type: 'string' }, filter] } } }),
    ],
    good: [toolTaking({ filter }, { $defs: { Filter: { type: 'object', properties: { not: filter } } } })],
  },
  checkTool({ tool, report }) {
    for (const node of loopClosers(tool.nodes)) {
      report({
        path: at(node, '$ref'),
        message: `${capitalised(subjectOf(ownerOf(node)))} refers back to itself without end, so validators overflow their stack on it.`,
      });
    }
  },
};
