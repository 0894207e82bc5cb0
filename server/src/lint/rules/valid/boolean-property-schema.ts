import type { Path } from '../../../formats/json.ts';
import { MODERN_REVISION } from '../../../formats/names.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Fix, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking, toolWith } from '../../schema/examples.ts';
import { at, remove, review, safe, set } from '../../schema/fixes.ts';
import { misplacedKeywordFixes, typeChoices } from '../../schema/keyword-fixes.ts';
import { isInCondition, ownerOf } from '../../schema/position.ts';
import { SOURCES } from '../../schema/sources.ts';
import { subjectOf } from '../../schema/wording.ts';

export const booleanPropertySchema: Rule = {
  id: 'boolean-property-schema',
  code: 'AX1020',
  group: 'valid',
  severity: 'error',
  summary: "A property's schema is `true` or `false` rather than an object.",
  rationale:
    'JSON Schema allows it, but MCP until revision 2025-11-25 requires the schemas of top-level properties to be objects, and the 1.x TypeScript client refuses the whole tool list otherwise. Go and Rust write `true` for a field of any type.\n\nUnder revision 2026-07-28, and deeper in an input schema, it is a warning: the model learns nothing of the value. `false` in a branch or condition, which forbids a property there, is left alone.',
  citations: [SOURCES.specTools],
  remedy: 'Write a schema object with a "type" and a "description".',
  remedyIn: { go: 'Give the field a concrete type rather than any, or a jsonschema tag that describes it.' },
  examples: {
    bad: [
      toolTaking({ value: true }),
      toolTaking({ legacy: false }),
      toolTaking({ legacy: false }, { required: ['legacy'] }),
      toolTaking({ id: { type: 'string' }, additionalProperties: false }),
      toolTaking({ field: { type: 'object', properties: { value: true } } }),
      toolWith({ outputSchema: { type: 'object', properties: { value: true } } }),
    ],
    good: [toolTaking({ value: { type: 'string' } }, { additionalProperties: false })],
  },
  checkSchema(node, { protocol, report }) {
    const { value, parent } = node;
    if (typeof value !== 'boolean' || node.keyword !== 'properties' || !parent) return;
    const isTop = parent === node.root;
    const isBranch = ownerOf(parent) !== parent || isInCondition(node);
    if (!isTop && (node.side === 'outputSchema' || isBranch)) return;
    const { path } = node;
    const { required } = parent.schema;
    const index = !value && Array.isArray(required) ? required.indexOf(node.key ?? '') : -1;
    const demand = index < 0 ? undefined : at(parent, 'required', index);
    const moves = misplacedKeywordFixes(node);
    const fault = moves ? 'stands inside "properties", as a parameter whose schema is' : 'has as its schema';
    const consequence = isTop
      ? 'Clients on the 1.x TypeScript SDK refuse the whole tool list'
      : 'The model learns nothing of it, and some clients take only objects';
    report({
      path,
      severity: isTop && (protocol === undefined || protocol < MODERN_REVISION) ? 'error' : 'warning',
      message: `${capitalised(subjectOf(node))} ${fault} the bare value ${value}. ${consequence}.`,
      fixes: moves ?? fixesFor(node, demand),
      explains: moves ? { path } : demand && { path: demand },
    });
  },
};

/** `demand` is where the object requires the property that it forbids. */
function fixesFor(node: SchemaNode, demand?: Path): Fix[] {
  const removals = demand ? [remove(node.path), remove(demand)] : [remove(node.path)];
  if (node.value === false) return [review('Remove the property', ...removals)];
  return node.side === 'outputSchema' ? [safe('Change it to {}', set(node.path, {}))] : typeChoices(node);
}
