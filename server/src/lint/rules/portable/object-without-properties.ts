import { capitalised } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { toolTaking, toolWith } from '../../schema/examples.ts';
import { at, safe, set } from '../../schema/fixes.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { delegates, isInCondition, ownerOf } from '../../schema/position.ts';
import { SOURCES } from '../../schema/sources.ts';
import { subjectOf } from '../../schema/wording.ts';

const FREE_FORM = /json|arbitrary|free-?form|key.value|\b(?:any|custom|map|dict)/i;

export const objectWithoutProperties: Rule = {
  id: 'object-without-properties',
  code: 'AX2006',
  group: 'portable',
  severity: 'warning',
  summary: 'An object in an input schema has no `properties`.',
  rationale:
    'MCP allows `{"type": "object"}` for a tool with no parameters, but OpenAI is reported to refuse the whole request unless `properties` is there, if only as `{}`.\n\nA nested object that says nothing of its members leaves the model to guess them, and Gemini\'s older `parameters` field is reported to refuse it. That is only advice if its description calls it free-form. A map, which declares its values with `additionalProperties` or `patternProperties`, is left alone.',
  citations: [SOURCES.noProperties, SOURCES.openAiShapes],
  remedy: 'List the members under "properties". For a map, give their schema in "additionalProperties".',
  remedyIn: {
    zod: 'Use z.object({…}), or z.record(z.string(), …) for a map.',
    pydantic: 'Use a BaseModel, or dict[str, T] for a map.',
    go: 'Set InputSchema to json.RawMessage(`{"type":"object","properties":{}}`), or use a struct with fields.',
  },
  examples: {
    bad: [
      toolWith({ inputSchema: { type: 'object' } }),
      toolWith({ inputSchema: { type: 'object', additionalProperties: false } }),
      toolTaking({ filter: { type: 'object' } }),
    ],
    good: [
      toolTaking({}),
      toolTaking({ labels: { type: 'object', additionalProperties: { type: 'string' } } }),
    ],
  },
  watches: (keyword) => keyword === 'type',
  checkKeyword(_, node, context) {
    const { schema, parent } = node;
    if (schema.type !== 'object' || schema.properties !== undefined) return;
    if (node.side !== 'inputSchema' || delegates(schema)) return;
    if (!parent) {
      if (!context.hosts.has('openai')) return;
      return context.report({
        path: node.path,
        message: 'The input schema has no "properties": OpenAI is reported to refuse the request.',
        remedy: 'Add "properties": {}.',
        fixes: [safe('Add "properties": {}', set(at(node, 'properties'), {}))],
      });
    }
    const { description } = schema;
    const isMap = schema.additionalProperties || schema.patternProperties || schema.unevaluatedProperties;
    if (isMap || node.keyword === 'allOf' || isInCondition(node) || ownerOf(node).schema.properties) return;
    const effects = effectsIn(context, {
      gemini: 'is reported to refuse it in its older "parameters" field',
    });
    if (!effects) return;
    context.report({
      path: node.path,
      message: `${capitalised(subjectOf(node))} is an object that declares no members: a model must guess them, and ${effects}.`,
      severity: typeof description === 'string' && FREE_FORM.test(description) ? 'info' : 'warning',
      cause: 'nested',
    });
  },
};
