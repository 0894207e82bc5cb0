import type { Json } from '../../../formats/json.ts';
import { listOf } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { choiceListsIn } from '../../text/choices.ts';
import { example } from '../../text/example.ts';
import { setValue } from '../../text/fixes.ts';
import { parametersOf, vocabularyOf } from '../../text/parameters.ts';

const withOrder = (schema: { enum?: string[] }): Json =>
  example('list_issues', 'List issues.', {
    order: { type: 'string', description: "One of 'newest' or 'oldest'.", ...schema },
  });

export const choicesWithoutEnum: Rule = {
  id: 'choices-without-enum',
  code: 'AX4006',
  group: 'usable',
  severity: 'info',
  summary: 'A description lists the allowed values, and the schema accepts any string.',
  rationale:
    'With an `enum`, hosts hold the model to the values and refuse a wrong one with a clear message. Lists of examples, and values that can be combined, are left alone.',
  citations: [],
  remedy: 'Declare the values as an "enum".',
  remedyIn: {
    zod: 'Use `z.enum([…])` in place of `z.string()`.',
    pydantic: 'Use `Literal[…]` in place of `str`.',
    go: "Set `Enum` on the property's schema (with mcp-go, `mcp.Enum(…)`).",
  },
  examples: { bad: [withOrder({})], good: [withOrder({ enum: ['newest', 'oldest'] })] },
  checkTool({ tool, report }) {
    for (const parameter of parametersOf(tool)) {
      const { schema, text, name, node } = parameter;
      if (
        !text ||
        !parameter.hasType('string') ||
        (schema.enum ?? schema.const ?? schema.pattern ?? schema.format)
      )
        continue;
      const [list, ...more] = choiceListsIn(text).filter(({ isClosed }) => isClosed);
      if (
        !list ||
        more.length ||
        /json|separated|combin|multiple|prefix|any other|custom|\bor an?\b/i.test(text)
      )
        continue;
      const { values } = list;
      const isIncomplete = typeof schema.default === 'string' && !values.includes(schema.default);
      if (values.length < 2 || isIncomplete || values.every((value) => vocabularyOf(tool).has(value)))
        continue;
      const canPatch = node.schema.type === 'string' && schema.default !== null;
      report({
        path: node.path,
        anchor: 'key',
        message: `"${name}" lists its values only in prose (${listOf(values, 4)}), so nothing stops a model from sending another.`,
        fixes: canPatch ? [setValue('Declare the values as an enum', [...node.path, 'enum'], values)] : [],
      });
    }
  },
};
