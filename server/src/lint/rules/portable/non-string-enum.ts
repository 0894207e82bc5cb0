import type { Json } from '../../../formats/json.ts';
import type { Fix, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, removeKeywords, review, set } from '../../schema/fixes.ts';
import { APPLIES_TO } from '../../schema/keywords.ts';
import { SOURCES } from '../../schema/sources.ts';
import { converted } from '../../schema/types.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

export const nonStringEnum: Rule = {
  id: 'non-string-enum',
  code: 'AX2007',
  group: 'portable',
  severity: 'warning',
  summary: 'An `enum` in an input schema has a choice that is no string.',
  rationale:
    "Gemini's older `parameters` field takes only strings as choices, and hosts that still use it have the whole request refused. It is valid JSON Schema, and other providers accept it.",
  citations: [SOURCES.numericEnum],
  remedy: 'Use a range, or write the choices as strings and convert them in the handler.',
  remedyIn: {
    zod: 'Use z.number().int().min(…).max(…), or z.enum([…]) with strings that the handler converts.',
    pydantic: 'Use int with Field(ge=…, le=…), or a Literal of strings that the handler converts.',
  },
  examples: {
    bad: [
      toolTaking({ page_size: { type: 'integer', enum: [10, 50, 100], default: 10, minimum: 10 } }),
      toolTaking({ priority: { type: 'integer', description: 'Lower is more urgent.', enum: [1, 2, 3] } }),
      toolTaking({ state: { type: ['string', 'null'], enum: ['open', null], default: null } }),
    ],
    good: [toolTaking({ page_size: { type: 'string', enum: ['10', '50', '100'], default: '10' } })],
  },
  watches: (keyword) => keyword === 'enum',
  checkKeyword(keyword, node, { hosts, report }) {
    const choices = node.schema.enum;
    if (!Array.isArray(choices) || node.side !== 'inputSchema' || !hosts.has('gemini')) return;
    const other = choices.find((choice) => typeof choice !== 'string');
    // In an enum of strings, such a choice contradicts the type: another rule reports that.
    if (other === undefined || (node.schema.type === 'string' && node.schema.nullable !== true)) return;
    report({
      path: at(node, keyword),
      message: `The enum of ${subjectOf(node)} holds ${shown(other)}, which is no string: Gemini's older "parameters" field refuses the request.`,
      fixes: [...rangeFixes(node, choices), ...stringFixes(node, choices)],
    });
  },
};

function rangeFixes(node: SchemaNode, choices: Json[]): Fix[] {
  if (!choices.every((choice): choice is number => Number.isInteger(choice))) return [];
  const sorted = [...new Set(choices)].sort((a, b) => a - b);
  const [least = 0] = sorted;
  const most = least + sorted.length - 1;
  if (sorted.at(-1) !== most) return [];
  const limits = Object.entries({ type: 'integer', minimum: least, maximum: most });
  const changes = limits.map(([keyword, value]) => set(at(node, keyword), value));
  return [review(`Use the range ${least} to ${most}`, remove(at(node, 'enum')), ...changes)];
}

function stringFixes(node: SchemaNode, choices: Json[]): Fix[] {
  const texts = choices.filter((choice) => choice !== null).map((choice) => converted(choice, 'string'));
  if (texts.length === 0 || !texts.every((text) => text !== undefined)) return [];
  const fallback = converted(node.schema.default ?? null, 'string');
  const numeric = [...APPLIES_TO].filter(([, type]) => type === 'number').map(([keyword]) => keyword);
  return [
    review(
      'Write the choices as strings',
      set(at(node, 'type'), 'string'),
      set(at(node, 'enum'), [...new Set(texts)]),
      ...(fallback === undefined ? removeKeywords(node, ['default']) : [set(at(node, 'default'), fallback)]),
      ...removeKeywords(node, [...numeric, 'format', 'examples']),
    ),
  ];
}
