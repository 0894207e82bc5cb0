import type { Json } from '../../../formats/json.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Problem, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { dialectOf, dialectUnder, type Dialect } from '../../schema/dialect.ts';
import { ISSUE_KEY, toolTaking } from '../../schema/examples.ts';
import { at } from '../../schema/fixes.ts';
import { keywordFixes, misplacedKeywordFixes, notSchemaFixes } from '../../schema/keyword-fixes.ts';
import { KEYWORDS } from '../../schema/keywords.ts';
import { SOURCES } from '../../schema/sources.ts';
import { isTypeName } from '../../schema/types.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

const REFUSED = 'Hosts drop or refuse a tool whose schema is invalid.';
const DRAFT_04 = { $schema: 'http://json-schema.org/draft-04/schema#' };
const id = ISSUE_KEY;

export const invalidSchema: Rule = {
  id: 'invalid-schema',
  code: 'AX1005',
  group: 'valid',
  severity: 'error',
  summary: 'A schema is not valid JSON Schema in its dialect.',
  rationale:
    'MCP requires each schema to be valid in the dialect that its `$schema` names, or in 2020-12 if it names none (under revisions before 2025-11-25, draft-07 is assumed). Claude Code and VS Code drop a tool whose schema is invalid, and the Anthropic API refuses the whole request.\n\nEvery place where a subschema can stand is checked. Unknown keywords are valid, and a parameter may be called `properties` or `type`.',
  citations: [SOURCES.specTools],
  remedy: 'Give the keyword a value of the kind that JSON Schema defines for it.',
  remedyIn: {
    zod: 'Let zod write the keyword (.min(), .optional(), z.enum()) rather than setting it through .meta().',
    pydantic: 'Let Pydantic write the keyword (a type hint, Field(ge=…)) rather than json_schema_extra.',
    go: 'Make maps and slices non-nil, or tag them omitempty: a nil one is sent as null.',
  },
  examples: {
    bad: [
      toolTaking({ limit: { type: 'int' } }),
      toolTaking([]),
      toolTaking([{ name: 'id', ...id }]),
      toolTaking({ id: 'string' }),
      toolTaking({ id: { ...id, required: true } }),
      toolTaking({ id: { type: 'string', required: false } }),
      toolTaking({ id, required: ['id'] }),
      toolTaking({ id }, { required: 'id' }),
      toolTaking({ id }, { required: ['id', 'id'] }),
      toolTaking({ id }, { required: null }),
      toolTaking({ id: { type: ['string', null] } }),
      toolTaking({ limit: { type: 'integer', maximum: '50' } }),
      toolTaking({ limit: { type: 'number', minimum: 0, exclusiveMinimum: true } }),
      toolTaking({ limit: { type: 'number', exclusiveMinimum: 0 } }, DRAFT_04),
      toolTaking({ range: { type: 'array', items: [id, id] } }),
    ],
    good: [
      toolTaking({ limit: { type: 'integer' } }),
      toolTaking({ properties: { type: ['string', 'null'] }, type: id, required: id }),
      toolTaking({ limit: { type: 'number', minimum: 0, exclusiveMinimum: true } }, DRAFT_04),
    ],
  },
  checkSchema(node, { report }) {
    const { value, parent, keyword = '' } = node;
    if (node.schema === value || !parent || value === undefined) return;
    if (typeof value === 'boolean') {
      if (keyword.startsWith('additional') || dialectOf(node.root.value) !== 'draft-04') return;
    }
    report(notSchema(node, value));
  },
  watches: (keyword) => KEYWORDS.has(keyword),
  checkKeyword(keyword, node, { protocol, report }) {
    const value = node.schema[keyword];
    const expectation = KEYWORDS.get(keyword);
    if (value === undefined || !expectation) return;
    const dialect = expectation.variesByDialect ? dialectUnder(protocol, node.root.value) : '2020-12';
    if (expectation.accepts(value, dialect)) return;
    const path = at(node, keyword);
    const fault =
      faultOf(keyword, value, node, dialect) ??
      `"${keyword}" of ${subjectOf(node)} must be ${expectation.words}, not ${shown(value)}`;
    report({
      path,
      message: `${fault}. ${REFUSED}`,
      cause: keyword,
      fixes: keywordFixes(keyword, value, node, dialect),
      explains: { path, rules: ['inapplicable-keyword'] },
    });
  },
};

/** The common mistakes, which have better words than the general ones. */
function faultOf(keyword: string, value: Json, node: SchemaNode, dialect: Dialect): string | undefined {
  const subject = subjectOf(node);
  const of = `"${keyword}" of ${subject}`;
  if (keyword === 'required' && typeof value === 'boolean') {
    return `${capitalised(subject)} has "required": ${value}, but "required" is an array of names on the object around it`;
  }
  if (keyword === 'type' && [value].flat().some((type) => !isTypeName(type))) {
    const wrong = [value].flat().find((type) => !isTypeName(type));
    return `${capitalised(subject)} has the type ${shown(wrong)}, which JSON Schema does not know`;
  }
  if (keyword === 'items' && dialect === '2020-12')
    return `${of} is an array, which 2020-12 calls "prefixItems"`;
  if (keyword.startsWith('exclusive')) {
    return `${of} must be ${dialect === 'draft-04' ? 'true or false' : 'a number'} in ${dialect}, not ${shown(value)}`;
  }
  const isEmptyList = Array.isArray(value) && value.length === 0;
  return keyword === 'required' && isEmptyList ? `${of} may not be empty in ${dialect}` : undefined;
}

function notSchema(node: SchemaNode, value: Json): Problem {
  const { path, parent, propertyName } = node;
  const moves = misplacedKeywordFixes(node);

  if (moves) {
    return {
      path,
      explains: { path },
      anchor: 'key',
      message: `${shown(propertyName)} stands inside "properties", where it is read as a parameter with an invalid schema. ${REFUSED}`,
      remedy: 'Move it up, beside "properties".',
      cause: 'misplaced',
      fixes: moves,
    };
  }
  const subject =
    propertyName === undefined && parent ? `"${node.keyword}" of ${subjectOf(parent)}` : subjectOf(node);
  return {
    path,
    message: `${capitalised(subject)} has ${shown(value)} where a schema must stand. ${REFUSED}`,
    remedy: 'Write a schema object, such as {"type": "string"}.',
    cause: 'no schema',
    fixes: notSchemaFixes(node, value),
  };
}
