import { isObject, member } from '../../../formats/json.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { typeChoices } from '../../schema/keyword-fixes.ts';
import { delegates, isInCondition, ownerOf } from '../../schema/position.ts';
import { SOURCES } from '../../schema/sources.ts';
import { subjectOf } from '../../schema/wording.ts';

const TAKES_ANYTHING =
  /(?<!\bmatch(?:es)? |\bfor )\b(?:any|arbitrary|free-?form) (?:valid )?(?:json|type|value|data|kind)|\banything\b/i;
const DESCRIBES_SHAPES = /json|\b(?:either|of type)\b/i;

export const untypedParameter: Rule = {
  id: 'untyped-parameter',
  code: 'AX2009',
  group: 'portable',
  severity: 'warning',
  summary: 'A parameter has no `type`, nor anything that stands in for one.',
  rationale:
    'The model must guess the type, some clients send every such argument as a string, and Gemini is reported to refuse the request.\n\nIt is only advice where the openness is plainly meant: the description says that any value will do, or a nested value is described as JSON or as one of several shapes. The same goes for an `enum` with no `type`, which only Gemini minds.',
  citations: [SOURCES.missingType],
  remedy: 'Add a "type", or an "anyOf" of the types that the server takes.',
  remedyIn: {
    zod: 'Replace z.any() or z.unknown() with a type, or a z.union([…]) of the types that the tool takes.',
    pydantic: 'Replace Any with a type hint, or a union of the types that the tool takes.',
    go: 'Give the field a concrete type rather than any.',
  },
  examples: {
    bad: [
      toolTaking({ limit: { description: 'The largest number of issues to return.' } }),
      toolTaking({ labels: { default: ['bug'] } }),
      toolTaking({ filter: { type: 'object', properties: { value: {} } } }),
      toolTaking({ state: { enum: ['open', 'closed'] } }),
    ],
    good: [
      toolTaking({ limit: { type: 'integer', description: 'The largest number of issues to return.' } }),
      toolTaking({ id: { anyOf: [{ type: 'string' }, { type: 'integer' }] } }),
    ],
  },
  checkSchema(node, context) {
    const { schema } = node;
    if (node.keyword !== 'properties' || schema.type !== undefined || node.side !== 'inputSchema') return;
    if (delegates(schema) || !isObject(node.value) || (schema.const ?? schema.not) !== undefined) return;
    if (isInCondition(node) || isDeclaredOutside(node)) return;
    const gemini = effectsIn(context, { gemini: 'is reported to refuse the request' });
    const isAdvice = schema.enum !== undefined || isMeantToBeOpen(node);
    if (isAdvice && !gemini) return;
    const effects = isAdvice
      ? [gemini]
      : ['a model must guess it', 'some clients send it as a string', gemini];
    context.report({
      path: node.path,
      severity: isAdvice ? 'info' : 'warning',
      message: `${capitalised(subjectOf(node))} has no type: ${effects.filter(Boolean).join('; ')}.`,
      fixes: isAdvice && !schema.enum ? [] : typeChoices(node),
    });
  },
};

/** Whether this is a branch's note on a property that the object around the branch declares. */
function isDeclaredOutside({ parent, propertyName = '' }: SchemaNode): boolean {
  const owner = parent && ownerOf(parent);
  return owner !== parent && member(owner?.schema.properties, propertyName) !== undefined;
}

function isMeantToBeOpen({ schema, parent, root }: SchemaNode): boolean {
  const { description } = schema;
  if (typeof description !== 'string') return false;
  return TAKES_ANYTHING.test(description) || (parent !== root && DESCRIBES_SHAPES.test(description));
}
