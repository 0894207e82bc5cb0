import { capitalised } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { dialectUnder } from '../../schema/dialect.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, isReferredTo, remove } from '../../schema/fixes.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { exclusiveFlagFix, tupleFix } from '../../schema/keyword-fixes.ts';
import { KEYWORDS } from '../../schema/keywords.ts';
import { subjectOf } from '../../schema/wording.ts';

const draft = (number: number): { $schema: string } => ({
  $schema: `http://json-schema.org/draft-0${number}/schema#`,
});
const number = { type: 'number' };

export const outdatedKeywordForm: Rule = {
  id: 'outdated-keyword-form',
  code: 'AX2012',
  group: 'portable',
  severity: 'warning',
  summary: 'An input schema is valid in its older dialect, but not in 2020-12, which Anthropic requires.',
  rationale:
    'The Anthropic API and Claude Code check input schemas against JSON Schema 2020-12. Most of an older schema passes, but not a tuple written as an array in `items`, nor the `true` or `false` of `exclusiveMinimum` in draft-04. The 1.x TypeScript SDK writes `z.tuple()` in that form, so this is a warning. A draft-07 `$schema` alone is left alone.',
  citations: [],
  remedy: 'Give "items" one schema, with "minItems" and "maxItems". Give an exclusive limit as a number.',
  remedyIn: {
    zod: 'Replace z.tuple([…]) with z.array(…).length(n), or with an object that names the members.',
  },
  examples: {
    bad: [
      toolTaking({ point: { type: 'array', items: [number, number], additionalItems: false } }, draft(7)),
      toolTaking({ price: { type: 'number', minimum: 0, exclusiveMinimum: true } }, draft(4)),
    ],
    good: [toolTaking({ point: { type: 'array', items: number, minItems: 2, maxItems: 2 } }, draft(7))],
  },
  watches: (keyword) =>
    keyword === 'items' || keyword === 'exclusiveMinimum' || keyword === 'exclusiveMaximum',
  checkKeyword(keyword, node, context) {
    const value = node.schema[keyword];
    const expectation = KEYWORDS.get(keyword);
    if (node.side !== 'inputSchema' || !expectation || expectation.accepts(value, '2020-12')) return;
    if (!expectation.accepts(value, dialectUnder(context.protocol, node.root.value))) return;
    const effects = effectsIn(context, {
      anthropic: 'refuses the request',
      'claude-code': 'drops the tool',
    });
    if (!effects) return;
    const path = at(node, keyword);
    const fix = Array.isArray(value) ? tupleFix(node, value) : exclusiveFlagFix(node, keyword);
    // Draft-04 has no exclusive limit as a number.
    if (value === true) fix.changes.push(remove(at(node.root, '$schema')));
    context.report({
      path,
      message: `${capitalised(subjectOf(node))} has ${Array.isArray(value) ? 'an array' : value} as "${keyword}", which is invalid in 2020-12: ${effects}.`,
      cause: keyword,
      fixes: isReferredTo(context.tool, path) ? [] : [{ ...fix, safety: 'review' }],
    });
  },
};
