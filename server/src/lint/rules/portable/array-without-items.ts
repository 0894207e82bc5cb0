import { capitalised } from '../../../formats/words.ts';
import type { Fix, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking, toolWith } from '../../schema/examples.ts';
import { at, review, set } from '../../schema/fixes.ts';
import { anyMemberOf, likelyItemTypes } from '../../schema/guess-type.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { SOURCES } from '../../schema/sources.ts';
import { subjectOf } from '../../schema/wording.ts';

/** VS Code's check does not descend into these. */
const UNSEEN_BY_VSCODE =
  /^(?:\$defs|definitions|prefixItems|additionalItems|dependentSchemas|unevaluated|content|propertyNames)/;

export const arrayWithoutItems: Rule = {
  id: 'array-without-items',
  code: 'AX2005',
  group: 'portable',
  severity: 'error',
  summary: 'An array in an input schema has no `items`.',
  rationale:
    'JSON Schema allows it, but VS Code fails the whole chat request, and OpenAI and Gemini are reported to refuse it too. The model is also left to guess what the array holds.\n\nIt is a warning where only the reports apply, as under `$defs`, and for a tuple that has only `prefixItems`, which is how zod and Pydantic write one. Output schemas are not sent to providers and are left alone.',
  citations: [SOURCES.arrayItems, SOURCES.openAiShapes],
  remedy: 'Add "items" with the schema of an element, such as {"type": "string"}.',
  remedyIn: {
    zod: 'Give the element a type, as in z.array(z.string()). For a tuple use z.array(…).length(n) or an object.',
    pydantic:
      'Give the element a type, as in list[str]. For a tuple use a list with min_length and max_length.',
    go: 'Use a typed slice such as []string, or set Items on the schema.',
  },
  examples: {
    bad: [
      toolTaking({ labels: { type: 'array' } }),
      toolTaking({ labels: { type: ['array', 'null'] } }),
      toolTaking({ rows: { type: 'array', items: { type: 'array', description: 'A row of numbers.' } } }),
      toolTaking({ point: { type: 'array', prefixItems: [{ type: 'number' }, { type: 'number' }] } }),
    ],
    good: [
      toolTaking({ labels: { type: 'array', items: { type: 'string' } } }),
      toolWith({ outputSchema: { type: 'object', properties: { rows: { type: 'array' } } } }),
    ],
  },
  watches: (keyword) => keyword === 'type',
  checkKeyword(_, node, context) {
    const { type } = node.schema;
    if (type !== 'array' && !(Array.isArray(type) && type.includes('array'))) return;
    const { items, prefixItems } = node.schema;
    if ((items !== undefined && items !== false) || node.side !== 'inputSchema' || !node.parent) return;
    const failsInVsCode = type === 'array' && isSeenByVsCode(node);
    const effects = effectsIn(context, {
      vscode: failsInVsCode && 'fails the request',
      openai: 'is reported to refuse it',
      gemini: 'is reported to refuse it',
    });
    if (!effects) return;
    context.report({
      path: node.path,
      severity: failsInVsCode && context.hosts.has('vscode') && !prefixItems ? 'error' : 'warning',
      message: `${capitalised(subjectOf(node))} is ${prefixItems ? 'a tuple' : 'an array'} with no schema in "items": ${effects}.`,
      fixes: fixesFor(node),
    });
  },
};

function isSeenByVsCode({ parent, keyword = '' }: SchemaNode): boolean {
  return !parent || (!UNSEEN_BY_VSCODE.test(keyword) && isSeenByVsCode(parent));
}

function fixesFor(node: SchemaNode): Fix[] {
  const { prefixItems, maxItems, items } = node.schema;
  const path = at(node, 'items');
  if (!Array.isArray(prefixItems) || prefixItems.length === 0) {
    return likelyItemTypes(node.schema).map((type) =>
      review(`Declare an array of ${type}s`, set(path, { type })),
    );
  }
  const length =
    items === false && maxItems === undefined ? [set(at(node, 'maxItems'), prefixItems.length)] : [];
  return [review('Add "items" that admit each member', set(path, anyMemberOf(prefixItems)), ...length)];
}
