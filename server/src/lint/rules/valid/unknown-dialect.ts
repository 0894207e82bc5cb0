import type { Rule } from '../../rule.ts';
import { declaredDialect } from '../../schema/dialect.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, review } from '../../schema/fixes.ts';
import { shown } from '../../schema/wording.ts';

export const unknownDialect: Rule = {
  id: 'unknown-dialect',
  code: 'AX1006',
  group: 'valid',
  severity: 'warning',
  summary: '`$schema` names no dialect of JSON Schema from draft-04 to 2020-12.',
  rationale:
    'A validator picks its rules by `$schema`, and refuses a schema whose dialect it does not have. Only 2020-12, the default, must be supported by every client. Such a schema is linted as 2020-12.',
  citations: [],
  remedy: 'Leave "$schema" out, or set it to "https://json-schema.org/draft/2020-12/schema".',
  examples: {
    bad: [toolTaking({}, { $schema: 'https://json-schema.org/draft-2020-12/schema' })],
    good: [
      toolTaking({}, { $schema: 'https://json-schema.org/draft/2020-12/schema' }),
      toolTaking({}, { $schema: 'http://json-schema.org/draft-07/schema#' }),
    ],
  },
  checkTool({ tool, report }) {
    for (const root of tool.roots) {
      const { $schema } = root.schema;
      if (typeof $schema !== 'string' || declaredDialect(root.schema)) continue;
      const path = at(root, '$schema');
      report({
        path,
        message: `${shown($schema)} is no known dialect of JSON Schema, so clients that validate may refuse the tool.`,
        fixes: [review('Use the default, 2020-12', remove(path))],
      });
    }
  },
};
