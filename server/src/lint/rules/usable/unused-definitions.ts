import { isObject, type Json } from '../../../formats/json.ts';
import { count, listOf } from '../../../formats/words.ts';
import type { Change, Rule } from '../../rule.ts';
import { resolveRef } from '../../schema/refs.ts';
import type { SchemaNode } from '../../schema-walk.ts';

const HOLDERS = ['$defs', 'definitions'];
/** Below this, the waste is not worth a warning. */
const NOTABLE_LENGTH = 400;

/** The root's definition that holds a node, or the root if none does. */
function ownerOf(node: SchemaNode): SchemaNode {
  if (!node.parent) return node;
  return node.parent === node.root && HOLDERS.includes(node.keyword ?? '') ? node : ownerOf(node.parent);
}

/** Undefined if all are reached, or if some reference cannot be followed, as it may be meant for any. */
function reachedOwners(root: SchemaNode, nodes: readonly SchemaNode[]): Set<SchemaNode> | undefined {
  const byValue = new Map(nodes.map((node) => [node.value, node]));
  const targets = new Map<SchemaNode, SchemaNode[]>();
  let references = 0;
  for (const node of nodes) {
    const { $ref, $dynamicRef, $recursiveRef } = node.schema;
    if ($dynamicRef ?? $recursiveRef) return undefined;
    if (typeof $ref !== 'string') continue;
    references++;
    const value = resolveRef(root.schema, $ref, node);
    const target = isObject(value) ? byValue.get(value) : undefined;
    if (!target) return undefined;
    const owner = ownerOf(node);
    const list = targets.get(owner) ?? [];
    list.push(ownerOf(target));
    targets.set(owner, list);
  }

  const reached = new Set([root]);
  for (const owner of reached) for (const target of targets.get(owner) ?? []) reached.add(target);
  const isComplete = nodes.every(
    (node) => node.parent !== root || ownerOf(node) === root || reached.has(node),
  );
  // A reference under a keyword that we do not know may be followed by someone who does.
  return isComplete || JSON.stringify(root.schema).split('"$ref":').length - 1 > references
    ? undefined
    : reached;
}

const withLabel = (label: Json): Json => ({
  name: 'add_label',
  inputSchema: { type: 'object', properties: { label }, $defs: { Label: { type: 'string' } } },
});

export const unusedDefinitions: Rule = {
  id: 'unused-definitions',
  code: 'AX4012',
  group: 'usable',
  severity: 'warning',
  summary: 'An input schema carries definitions that nothing refers to.',
  rationale:
    "Generators often copy an API's shared definitions into every tool. Each request pays for them, and a model may take them for parameters. A few short ones are only advice.",
  citations: [],
  remedy: 'Give each tool only the definitions that it uses.',
  examples: { bad: [withLabel({ type: 'string' })], good: [withLabel({ $ref: '#/$defs/Label' })] },
  checkTool({ tool, report }) {
    const [root] = tool.nodes;
    if (root?.side !== 'inputSchema' || !HOLDERS.some((holder) => isObject(root.schema[holder]))) return;
    const nodes = tool.nodes.filter((node) => node.root === root);
    const reached = reachedOwners(root, nodes);
    if (!reached) return;
    for (const holder of HOLDERS) {
      const all = nodes.filter((node) => node.parent === root && node.keyword === holder);
      const unused = all.filter((node) => !reached.has(node));
      if (!unused.length) continue;
      const path = ['inputSchema', holder];
      const length = JSON.stringify(unused.map((node) => node.value)).length;
      const paths = unused.length === all.length ? [path] : unused.map((node) => node.path);
      const changes = paths.map((each): Change => ({ op: 'remove', path: each }));
      report({
        path,
        anchor: 'key',
        message: `Nothing refers to ${listOf(
          unused.map(({ key }) => `"${key}"`),
          2,
        )}, yet ${count(length, 'character')} of definitions go into every request.`,
        severity: length < NOTABLE_LENGTH ? 'info' : undefined,
        fixes: [{ title: 'Remove the unused definitions', safety: 'safe', changes }],
      });
    }
  },
};
