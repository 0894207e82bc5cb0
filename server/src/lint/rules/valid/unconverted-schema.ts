import { isObject, member } from '../../../formats/json.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { toolTaking, toolWith } from '../../schema/examples.ts';
import { subjectOf } from '../../schema/wording.ts';

export const unconvertedSchema: Rule = {
  id: 'unconverted-schema',
  code: 'AX1019',
  group: 'valid',
  severity: 'error',
  summary: 'A zod object was sent as it is, rather than converted to JSON Schema.',
  rationale:
    "The SDK's low-level `Server` sends whatever it is given. A zod object then arrives as its private fields, with no `properties`, so hosts refuse the tool or the model sees no parameters.",
  citations: [],
  remedy: 'Convert it with z.toJSONSchema(), or register the tool through McpServer, which does so.',
  examples: {
    bad: [
      toolWith({ inputSchema: { _def: { typeName: 'ZodObject', unknownKeys: 'strip' }, _cached: null } }),
      toolWith({ inputSchema: { type: 'object', def: { type: 'object', shape: {} } } }),
      toolTaking({ id: { def: { type: 'string' }, type: 'string', format: null, minLength: null } }),
    ],
    good: [toolTaking({ id: { type: 'string' } }), toolTaking({ def: { type: 'string' } })],
  },
  watches: (keyword) => keyword === '_def' || keyword === 'def',
  checkKeyword(keyword, node, { report }) {
    const { schema, path } = node;
    const inner = schema[keyword];
    const isZod =
      keyword === '_def'
        ? typeof member(inner, 'typeName') === 'string'
        : isObject(inner) && typeof inner.type === 'string' && inner.type === (schema.type ?? inner.type);
    if (!isZod || schema.properties !== undefined) return;
    report({
      path,
      message: `${capitalised(subjectOf(node))} is a zod object, not JSON Schema. Hosts refuse the tool or show the model none of it.`,
      explains: { path },
    });
  },
};
