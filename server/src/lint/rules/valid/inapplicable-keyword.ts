import { isObject, type Json } from '../../../formats/json.ts';
import type { Fix, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { declaredDialect, DIALECTS } from '../../schema/dialect.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, renameTo, review, set } from '../../schema/fixes.ts';
import { APPLIES_TO, FIRST_DIALECT, KEYWORDS, limitKeyword } from '../../schema/keywords.ts';
import { typesOf } from '../../schema/types.ts';
import { subjectOf, typesInWords } from '../../schema/wording.ts';

const text = { type: 'string' };

export const inapplicableKeyword: Rule = {
  id: 'inapplicable-keyword',
  code: 'AX1017',
  group: 'valid',
  severity: 'warning',
  summary: "A keyword does not apply to the schema's type or dialect, so it is ignored.",
  rationale:
    '`maxLength` limits only strings, `maximum` only numbers and `items` only arrays. On any other type the keyword checks nothing, though the model may still read and obey it. The same goes for a keyword that is newer than the dialect which `$schema` names.',
  citations: [],
  remedy: 'Use the keyword for this type, move it to where it applies, or correct the type.',
  examples: {
    bad: [
      toolTaking({ labels: { type: 'array', items: text, maxLength: 5 } }),
      toolTaking({ labels: { type: 'array', items: text, pattern: '^\\w+$' } }),
      toolTaking({ labels: { type: 'string', items: text } }),
      toolTaking({ id: { type: 'integer', pattern: '^\\d+$' } }),
      toolTaking(
        { from: text, to: text },
        { $schema: 'http://json-schema.org/draft-07/schema#', dependentRequired: { to: ['from'] } },
      ),
    ],
    good: [
      toolTaking({ labels: { type: 'array', items: text, maxItems: 5 } }),
      toolTaking({ id: { type: ['integer', 'string'], minimum: 1, minLength: 1 } }),
    ],
  },
  watches: (keyword) => APPLIES_TO.has(keyword) || FIRST_DIALECT.has(keyword),
  checkKeyword(keyword, node, { report }) {
    const wanted = APPLIES_TO.get(keyword);
    if (wanted && node.schema.type !== wanted && !isEmpty(node.schema[keyword])) {
      const types = typesOf(node.schema);
      if (types.length > 0 && !types.some((type) => type.replace('integer', 'number') === wanted)) {
        return report({
          path: at(node, keyword),
          anchor: 'key',
          message: `"${keyword}" applies to ${typesInWords([wanted])}, but ${subjectOf(node)} is ${typesInWords(types)}, so it is ignored.`,
          fixes: fixesFor(keyword, wanted, types, node),
        });
      }
    }
    const first = FIRST_DIALECT.get(keyword);
    const dialect = first && declaredDialect(node.root.schema);
    if (!dialect || DIALECTS.indexOf(dialect) >= DIALECTS.indexOf(first)) return;
    report({
      path: at(node, keyword),
      anchor: 'key',
      message: `"${keyword}" in ${subjectOf(node)} came with ${first}, but "$schema" names ${dialect}, so it is ignored.`,
      remedy: 'Leave "$schema" out, so that the schema is read as 2020-12.',
      cause: 'dialect',
      fixes: [review('Use the default dialect, 2020-12', remove(at(node.root, '$schema')))],
    });
  },
};

/** Generators write `"properties": {}` or `"required": []` on every schema, and mean nothing by it. */
function isEmpty(value: Json | undefined): boolean {
  return typeof value === 'object' && Object.keys(value ?? {}).length === 0;
}

function fixesFor(keyword: string, wanted: string, types: readonly string[], node: SchemaNode): Fix[] {
  const { schema } = node;
  const value = schema[keyword] ?? null;
  const path = at(node, keyword);
  const fixes: Fix[] = [];
  const end = keyword.slice(0, 3);
  const limit = end === 'min' || end === 'max' ? limitKeyword(types[0], end) : undefined;
  if (limit && schema[limit] === undefined && KEYWORDS.get(limit)?.accepts(value, '2020-12')) {
    fixes.push(renameTo(path, limit));
  }
  const { items } = schema;
  const suitsItems = isObject(items) && typesOf(items)[0]?.replace('integer', 'number') === wanted;
  if (suitsItems && items[keyword] === undefined) {
    fixes.push(review('Move it to "items"', remove(path), set(at(node, 'items', keyword), value)));
  }
  if (node.parent && (keyword === 'items' || keyword === 'properties')) {
    fixes.push(review(`Set the type to "${wanted}"`, set(at(node, 'type'), wanted)));
  }
  return [...fixes, review('Remove it', remove(path))];
}
