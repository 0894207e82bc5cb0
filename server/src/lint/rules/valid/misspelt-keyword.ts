import { isObject, member, type Json } from '../../../formats/json.ts';
import type { Problem, Rule } from '../../rule.ts';
import { SUBSCHEMA_KEYWORDS, type SchemaNode } from '../../schema-walk.ts';
import { ISSUE_KEY, toolTaking, toolWith } from '../../schema/examples.ts';
import { at, renameTo } from '../../schema/fixes.ts';
import { KEYWORDS, limitKeyword } from '../../schema/keywords.ts';
import { isExtension, looksLikeSchema } from '../../schema/position.ts';
import { nearestField } from '../../schema/slips.ts';
import { typesOf } from '../../schema/types.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

/** Keywords of OpenAPI, editors and form builders that are close to standard ones. */
const FOREIGN = new Set([
  'id',
  'example',
  'nullable',
  'definition',
  'comment',
  'schema',
  'anchor',
  'content',
  'cost',
]);

/** What validation libraries call the keywords. */
const ALIASES = new Map([
  ['desc', 'description'],
  ['choices', 'enum'],
  ['options', 'enum'],
  ['allowedValues', 'enum'],
  ['defaultValue', 'default'],
  ['regex', 'pattern'],
  ['props', 'properties'],
  ['ge', 'minimum'],
  ['le', 'maximum'],
  ['gt', 'exclusiveMinimum'],
  ['lt', 'exclusiveMaximum'],
]);

const BARE_LIMIT = /^(min|max)(?:_?(?:value|len|size))?$/i;

/** The rules that would report the keyword as missing. */
const MISSED_BY = new Map([
  ['type', ['root-not-object', 'untyped-parameter']],
  ['$ref', ['untyped-parameter']],
  ['items', ['array-without-items']],
  ['properties', ['object-without-properties', 'undeclared-required', 'stray-parameter']],
]);

export const misspeltKeyword: Rule = {
  id: 'misspelt-keyword',
  code: 'AX1015',
  group: 'valid',
  severity: 'error',
  summary: 'A schema has an unknown keyword that is a slip for a standard one.',
  rationale:
    "JSON Schema ignores keywords that it does not know, so `requried` or `max_length` silently constrains nothing. It is a warning, unless a host refuses the schema for lack of the keyword that was meant.\n\nA key is reported only if the standard keyword is absent and the value would suit it. Vendors' extensions (`x-…`) and OpenAPI's keywords are left alone.",
  citations: [],
  remedy: 'Spell the keyword as JSON Schema does.',
  remedyIn: {
    pydantic:
      'Use the arguments that Field() knows, such as ge, le and max_length, on a type that they apply to.',
  },
  examples: {
    bad: [
      toolTaking({ id: ISSUE_KEY }, { requried: ['id'] }),
      toolTaking({ id: { tpye: 'string' } }),
      toolTaking({ id: { type: 'string', max_length: 8 } }),
      toolTaking({ limit: { type: 'integer', max: 50 } }),
      toolTaking({ state: { type: 'string', choices: ['open', 'closed'] } }),
      toolTaking({ labels: { type: 'array', item: { type: 'string' } } }),
      toolWith({ inputSchema: { type: 'object', propertes: { id: ISSUE_KEY }, required: ['id'] } }),
    ],
    good: [
      toolTaking({ id: ISSUE_KEY }, { required: ['id'] }),
      toolTaking({ requried: { type: 'string', example: 'A-7', 'x-format': 'id', nullable: true } }),
    ],
  },
  watches(written) {
    if (KEYWORDS.has(written) || FOREIGN.has(written) || isExtension(written)) return false;
    return BARE_LIMIT.test(written) || nearestKeyword(written) !== undefined;
  },
  checkKeyword(written, node, { hosts, report }) {
    const meant = keywordMeant(written, node);
    if (meant === undefined || !suits(meant, member(node.schema, written) ?? null, node)) return;
    const path = at(node, written);
    const isFatal =
      node.side === 'inputSchema' &&
      (meant === 'type' ? !node.parent : meant === 'items' && hosts.has('vscode'));
    const problem: Problem = {
      path,
      anchor: 'key',
      severity: isFatal ? 'error' : 'warning',
      message: `${shown(written)} in ${subjectOf(node)} is no keyword, so it is ignored. Did you mean "${meant}"?`,
      cause: meant,
      fixes: [renameTo(path, meant)],
    };
    const rules = MISSED_BY.get(meant);
    report(rules ? { ...problem, explains: { path: node.path, rules } } : problem);
  },
};

function keywordMeant(written: string, { schema }: SchemaNode): string | undefined {
  const end = BARE_LIMIT.exec(written)?.[1]?.toLowerCase();
  return end === 'min' || end === 'max' ? limitKeyword(typesOf(schema)[0], end) : nearestKeyword(written);
}

function nearestKeyword(written: string): string | undefined {
  return nearestField(written, KEYWORDS.keys()) ?? ALIASES.get(nearestField(written, ALIASES.keys()) ?? '');
}

function suits(keyword: string, value: Json, { schema }: SchemaNode): boolean {
  if (schema[keyword] !== undefined || !KEYWORDS.get(keyword)?.accepts(value, '2020-12')) return false;
  const holds = SUBSCHEMA_KEYWORDS.get(keyword);
  if (holds === 'one' || holds === 'one-or-list') {
    const isMisfiled = keyword === 'items' && schema.type === 'object';
    return !isMisfiled && (isObject(value) || (typeof value === 'boolean' && keyword.length > 10));
  }
  // An object that is itself a schema is more likely a parameter in the wrong place.
  if (looksLikeSchema(value)) return false;
  return keyword !== 'enum' || (Array.isArray(value) && !value.some(isObject));
}
