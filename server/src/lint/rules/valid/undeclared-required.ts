import { isObject, member, type JsonObject } from '../../../formats/json.ts';
import { nearestName } from '../../../formats/suggest.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { ISSUE_KEY, toolTaking } from '../../schema/examples.ts';
import { at, remove, replaceWith, review } from '../../schema/fixes.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { isInCondition, ownerOf } from '../../schema/position.ts';
import { appliedInPlace } from '../../schema/refs.ts';
import { nearestField } from '../../schema/slips.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

const text = { type: 'string' };

export const undeclaredRequired: Rule = {
  id: 'undeclared-required',
  code: 'AX1014',
  group: 'valid',
  severity: 'warning',
  summary: '`required` names a property that the schema does not declare, or forbids.',
  rationale:
    'The model is told to send something that it knows nothing about. VS Code deletes such names, Gemini is reported to refuse the request, and if the object is closed no value fits at all.\n\nA name counts as declared if any schema for the same value declares it, through `$ref` or a combinator. Maps, whose members have one schema in common, are left alone.',
  citations: [],
  remedy: 'Correct the name, declare the property, or take the name out of "required".',
  examples: {
    bad: [
      toolTaking({ issue_id: ISSUE_KEY }, { required: ['issue'] }),
      toolTaking({ title: text }, { required: ['title', 'constructor'], additionalProperties: false }),
      toolTaking({ owner: { anyOf: [{ properties: { name: false }, required: ['name'] }] } }),
      toolTaking({ owner: { type: 'object', properties: { name: text }, anyOf: [{ required: ['nmae'] }] } }),
    ],
    good: [
      toolTaking({ issue_id: ISSUE_KEY }, { required: ['issue_id'] }),
      toolTaking({ owner: { type: 'object', properties: { name: text }, anyOf: [{ required: ['name'] }] } }),
      toolTaking({ counts: { type: 'object', additionalProperties: text, required: ['open'] } }),
    ],
  },
  watches: (keyword) => keyword === 'required',
  checkKeyword(keyword, node, context) {
    const { required, properties = {}, additionalProperties, type = 'object' } = node.schema;
    if (!Array.isArray(required) || !isObject(properties)) return;
    let declared: Set<string> | undefined;
    required.forEach((name, index) => {
      if (typeof name !== 'string') return;
      const own = member(properties, name);
      if ((own !== undefined && own !== false) || isInCondition(node) || ![type].flat().includes('object'))
        return;
      const isClosed = additionalProperties === false && !node.schema.patternProperties;
      declared ??= isClosed ? new Set(Object.keys(properties)) : declaredFor(ownerOf(node));
      if (own === undefined && (declared.has(name) || declared.has(ANY_NAME))) return;

      const path = at(node, keyword, index);
      const effects = effectsIn(context, {
        vscode:
          node.side === 'inputSchema' && node.schema.properties !== undefined && 'drops the requirement',
        gemini: node.side === 'inputSchema' && 'is reported to refuse the request',
      });
      const consequence =
        isClosed || own === false ? 'No value fits it' : effects || 'Nothing says what it holds';
      const meant =
        own === undefined ? nameMeant(name, declared, new Set(required.slice(0, MOST_NAMES))) : undefined;
      context.report({
        path,
        message: `${capitalised(subjectOf(node))} requires ${shown(name)}, but ${own === false ? 'forbids it' : 'declares no such property'}. ${consequence}.`,
        fixes: [...replaceWith(path, meant), review('Do not require it', remove(path))],
      });
    });
  },
};

/** Stands for members that are declared by pattern, or in a schema that cannot be seen. */
const ANY_NAME = '\0';
/** Bounds the work for each name, in schemas with thousands. */
const MOST_NAMES = 200;

const declaredByOwner = new WeakMap<SchemaNode, Set<string>>();

/** The names that any schema for the owner's value declares. */
function declaredFor(owner: SchemaNode): Set<string> {
  const known = declaredByOwner.get(owner);
  if (known) return known;
  const related = new Set<JsonObject>([owner.schema]);
  const names = new Set<string>();
  declaredByOwner.set(owner, names);
  // A definition with no properties of its own adds to whatever refers to it.
  if (/^(?:\$defs|definitions)$/.test(owner.keyword ?? '') && !owner.schema.properties) names.add(ANY_NAME);
  for (const schema of related) {
    const { properties, patternProperties, additionalProperties } = schema;
    if (patternProperties || (isObject(additionalProperties) && !properties)) names.add(ANY_NAME);
    if (isObject(properties)) for (const name in properties) names.add(name);
    if (related.size > MOST_NAMES) return names.add(ANY_NAME);
    for (const next of appliedInPlace(owner.root.schema, schema)) related.add(next);
  }
  return names;
}

function nameMeant(name: string, declared: Set<string>, required: Set<unknown>): string | undefined {
  if (declared.size > MOST_NAMES) return undefined;
  const free = [...declared].filter((each) => !required.has(each));
  const overlapping = free.filter((each) => each.includes(name) || name.includes(each));
  return (
    nearestName(name, free) ??
    nearestField(name, free) ??
    (overlapping.length === 1 ? overlapping[0] : undefined)
  );
}
