import { isObject, member } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { ISSUE_KEY, toolTaking, toolWith } from '../../schema/examples.ts';
import { at, moveIntoProperties, review } from '../../schema/fixes.ts';
import { KEYWORDS } from '../../schema/keywords.ts';
import { isStrayParameter } from '../../schema/position.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

export const strayParameter: Rule = {
  id: 'stray-parameter',
  code: 'AX1016',
  group: 'valid',
  severity: 'warning',
  summary: 'A parameter stands beside `type` rather than inside `properties`.',
  rationale:
    'There it is an unknown keyword: validators ignore it, and hosts that rebuild the schema drop it, so the model never learns of the parameter. A closing brace in the wrong place is the usual cause.',
  citations: [],
  remedy: 'Move it into "properties".',
  examples: {
    bad: [
      toolTaking({ state: { type: 'string' } }, { limit: { type: 'integer' } }),
      toolWith({ inputSchema: { type: 'object', id: ISSUE_KEY, required: ['id'] } }),
    ],
    good: [
      toolTaking({ state: { type: 'string' }, limit: { type: 'integer' } }),
      toolTaking({}, { 'x-result': { type: 'string' }, example: { type: 'string' } }),
    ],
  },
  watches: (keyword) => !KEYWORDS.has(keyword),
  checkKeyword(name, node, { report }) {
    const { properties = {}, type = node.schema.properties && 'object' } = node.schema;
    if (type !== 'object' || !isObject(properties) || !isStrayParameter(node.schema, name)) return;
    if (member(properties, name) !== undefined) return;
    report({
      path: at(node, name),
      anchor: 'key',
      message: `${shown(name)} stands outside the "properties" of ${subjectOf(node)}, so it is ignored.`,
      fixes: [review('Move it into "properties"', ...moveIntoProperties(node, [name]))],
      explains: { path: node.path, rules: ['object-without-properties', 'undeclared-required'] },
    });
  },
};
