import { MODERN_REVISION } from '../../../formats/names.ts';
import type { Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, remove, replaceWith, review } from '../../schema/fixes.ts';
import { SOURCES } from '../../schema/sources.ts';
import { typesOf } from '../../schema/types.ts';
import { shown, subjectOf } from '../../schema/wording.ts';
import { perTool } from '../../tool.ts';

const KEYWORD = 'x-mcp-header';
const NOT_TOKEN = /[^\w!#$%&'*+.^`|~-]+/g;
const region = { type: 'string', [KEYWORD]: 'Region' };

export const invalidHeaderParameter: Rule = {
  id: 'invalid-header-parameter',
  code: 'AX1021',
  group: 'valid',
  severity: 'error',
  summary: 'An `x-mcp-header` annotation breaks the rules of the Streamable HTTP transport.',
  rationale:
    'Revision 2026-07-28 mirrors such an argument into an `Mcp-Param-…` header. The name must be a header token and unique in the tool, ignoring case. The parameter must be a string, integer or boolean, reached from the root through `properties` alone. HTTP clients must drop a tool that breaks this. Older revisions ignore the annotation, so under them it is a warning.',
  citations: [SOURCES.specTools],
  remedy: 'Use a distinct header name, on a string, integer or boolean that stands under "properties".',
  examples: {
    bad: [
      toolTaking({ region: { ...region, [KEYWORD]: 'Data Region' } }),
      toolTaking({ region: { ...region, type: 'number' } }),
      toolTaking({ region, zone: { ...region, [KEYWORD]: 'region' } }),
      toolTaking({ regions: { type: 'array', items: region } }),
    ],
    good: [toolTaking({ region }), toolTaking({ target: { type: 'object', properties: { region } } })],
  },
  watches: (keyword) => keyword === KEYWORD,
  checkKeyword(keyword, node, { tool, protocol, report }) {
    if (node.side !== 'inputSchema') return;
    const name = node.schema[keyword];
    const token = typeof name === 'string' ? name.trim().replace(NOT_TOKEN, '-') : '';
    const first = firstWithHeader(tool).get(token.toLowerCase());
    const misuse = placeFault(node) ?? (first && first !== node && `is also that of ${subjectOf(first)}`);
    if (!misuse && token && token === name) return;
    const path = at(node, keyword);
    report({
      path,
      severity: protocol !== undefined && protocol < MODERN_REVISION ? 'warning' : 'error',
      message: `The header name ${shown(name)} of ${subjectOf(node)} ${misuse || 'is no HTTP token'}. HTTP clients of revision ${MODERN_REVISION} drop the tool.`,
      fixes: misuse || !token ? [review('Do not mirror it', remove(path))] : replaceWith(path, token),
    });
  },
};

const firstWithHeader = perTool((tool) => {
  const firsts = new Map<string, SchemaNode>();
  for (const node of tool.nodes.toReversed()) {
    const name = node.schema[KEYWORD];
    if (typeof name === 'string') firsts.set(name.toLowerCase(), node);
  }
  return firsts;
});

function placeFault(node: SchemaNode): string | undefined {
  const isReachable = ({ parent, keyword }: SchemaNode): boolean =>
    !parent || (keyword === 'properties' && isReachable(parent));
  if (!isReachable(node)) return 'is not reached through "properties" alone';
  const types = typesOf(node.schema).filter((type) => type !== 'null');
  const isPrimitive = types.length > 0 && types.every((type) => /^(?:string|integer|boolean)$/.test(type));
  return isPrimitive ? undefined : 'is on a value that is no string, integer or boolean';
}
