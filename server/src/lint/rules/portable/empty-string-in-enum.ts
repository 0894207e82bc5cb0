import type { Rule } from '../../rule.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, review } from '../../schema/fixes.ts';
import { SOURCES } from '../../schema/sources.ts';
import { subjectOf } from '../../schema/wording.ts';

export const emptyStringInEnum: Rule = {
  id: 'empty-string-in-enum',
  code: 'AX2008',
  group: 'portable',
  severity: 'warning',
  summary: 'An `enum` in an input schema has the empty string as a choice.',
  rationale:
    'Gemini is reported to refuse the whole request over it. The empty string usually stands for "not given", which leaving the parameter out says better.',
  citations: [SOURCES.emptyChoice],
  remedy: 'Remove "" and make the parameter optional, or give the choice a name such as "any".',
  remedyIn: {
    zod: "Take '' out of z.enum([…]) and add .optional().",
    pydantic: 'Take "" out of the Literal, and write "| None = None".',
    go: 'Take "" out of the enum, and tag the field omitempty.',
  },
  examples: {
    bad: [
      toolTaking({ state: { type: 'string', enum: ['', 'open', 'closed'] } }),
      toolTaking({ state: { type: 'string', enum: ['open', ''], default: '' } }),
    ],
    good: [toolTaking({ state: { type: 'string', enum: ['open', 'closed'] } })],
  },
  watches: (keyword) => keyword === 'enum',
  checkKeyword(keyword, node, { hosts, report }) {
    const choices = node.schema.enum;
    if (!Array.isArray(choices) || !choices.includes('')) return;
    if (node.side !== 'inputSchema' || !hosts.has('gemini')) return;
    const path = at(node, keyword, choices.indexOf(''));
    const changes = [remove(path), ...(node.schema.default === '' ? [remove(at(node, 'default'))] : [])];
    report({
      path,
      message: `The enum of ${subjectOf(node)} holds the empty string: Gemini is reported to refuse the request.`,
      fixes: choices.length > 1 ? [review('Remove the empty choice', ...changes)] : [],
    });
  },
};
