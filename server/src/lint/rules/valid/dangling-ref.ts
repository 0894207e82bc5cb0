import { isObject, toPath, toPointer } from '../../../formats/json.ts';
import { nearestName } from '../../../formats/suggest.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Fix, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at, replaceWith, review, set } from '../../schema/fixes.ts';
import { isRemote, resolveRef } from '../../schema/refs.ts';
import { shown, subjectOf } from '../../schema/wording.ts';
import { perTool, type Tool } from '../../tool.ts';

const $defs = { Label: { type: 'string' } };

export const danglingRef: Rule = {
  id: 'dangling-ref',
  code: 'AX1007',
  group: 'valid',
  severity: 'error',
  summary: 'A `$ref` points to nothing, or to something that is no schema.',
  rationale:
    'A reference is resolved within its own input or output schema. If the target is missing, the model cannot see what to send and validators cannot compile the schema. In an output schema it makes the 1.x TypeScript client refuse the whole tool list.\n\nThe usual cause is a schema that was cut out of a larger one, such as an OpenAPI document, without its definitions.',
  citations: [],
  remedy: 'Put the definition under "$defs" at the root of this schema, or write it in place of the "$ref".',
  remedyIn: {
    zod: 'Convert the whole input object at once, so that "$defs" stays at its root, or inline reused schemas.',
    pydantic:
      'Use the whole of model_json_schema(): its "$defs" must stay at the root of the tool\'s schema.',
    go: "Keep the definitions in the root schema's Defs, or turn references off in the reflector.",
  },
  examples: {
    bad: [
      toolTaking({ label: { $ref: '#/$defs/Label' } }),
      toolTaking({ label: { $ref: '#/definitions/Label' } }, { $defs }),
      toolTaking({ label: { $ref: 'Label' } }, { $defs }),
      toolTaking({ label: { $ref: '#/$defs/Label/type' } }, { $defs }),
      toolTaking({ filter: { type: 'object', properties: { label: { $ref: '#/$defs/Label' } }, $defs } }),
    ],
    good: [
      toolTaking({ label: { $ref: '#/$defs/Label' } }, { $defs }),
      toolTaking({ label: { $ref: '#label' } }, { $defs: { Label: { $anchor: 'label', type: 'string' } } }),
      toolTaking({ child: { $ref: '#' } }),
    ],
  },
  watches: (keyword) => keyword === '$ref' || keyword === '$dynamicRef',
  checkKeyword(keyword, node, { tool, report }) {
    const ref = node.schema[keyword];
    if (typeof ref !== 'string') return;
    const target = resolveRef(node.root.schema, ref, node);
    if (isObject(target) || typeof target === 'boolean' || (target === undefined && isRemote(ref))) return;
    const fault = target === undefined ? 'which the schema does not hold' : 'which is no schema';
    report({
      path: at(node, keyword),
      message: `${capitalised(subjectOf(node))} refers to ${shown(ref)}, ${fault}. Neither a model nor a validator can tell what it takes.`,
      fixes: fixesFor(ref, keyword, node, tool),
    });
  },
};

const definitionsOf = perTool((tool) =>
  tool.nodes.filter(({ keyword }) => keyword === '$defs' || keyword === 'definitions'),
);

/** Each search reads all definitions, so it is made only in tools that have few. */
const MOST_DEFINITIONS = 500;

function fixesFor(ref: string, keyword: string, node: SchemaNode, tool: Tool): Fix[] {
  const definitions = definitionsOf(tool).slice(0, MOST_DEFINITIONS);
  const name = nearestName(
    toPath(ref).at(-1) ?? ref.replace('#', ''),
    definitions.map(({ key }) => String(key)),
  );
  const named = definitions.filter(({ key }) => key === name);
  const local = named.find(({ side }) => side === node.side);
  if (local)
    return replaceWith(at(node, keyword), `#${toPointer(local.path.slice(1)).replaceAll('%', '%25')}`);
  const [other] = named;
  const [holder = '', key, ...deeper] = toPath(ref);
  if (!other || key === undefined || deeper.length > 0 || !/^(?:\$defs|definitions)$/.test(holder)) return [];
  if (JSON.stringify(other.schema).includes('"$ref"')) return [];
  return [review(`Copy the definition from ${other.side}`, set(at(node.root, holder, key), other.schema))];
}
