import { isObject, type Json, type JsonObject } from '../formats/json.ts';
import { schemaNodes, type SchemaNode } from './schema-walk.ts';

/** An entry of `tools/list`, read leniently. It does not know its position, so it survives reordering. */
export class Tool {
  /** The entry's members; none if it is no object. */
  readonly fields: JsonObject;
  /** Empty if missing or no string. */
  readonly name: string;
  /** Empty if missing or no string. */
  readonly description: string;
  readonly annotations: JsonObject;
  /** Every subschema of the input schema, then of the output schema. */
  readonly nodes: readonly SchemaNode[];
  /** The input schema, then the output schema, where the tool has them. */
  readonly roots: readonly SchemaNode[];
  /** The input schema's own properties. */
  readonly parameters: readonly SchemaNode[];
  /** The results of `perTool`. Weak maps would make every garbage collection slower. */
  readonly remembered: Map<unknown, unknown> = new Map();

  constructor(readonly raw: Json) {
    this.fields = isObject(raw) ? raw : {};
    const { name, description, annotations, inputSchema, outputSchema } = this.fields;
    this.name = typeof name === 'string' ? name : '';
    this.description = typeof description === 'string' ? description : '';
    this.annotations = isObject(annotations) ? annotations : {};
    const input = schemaNodes('inputSchema', inputSchema);
    const output = schemaNodes('outputSchema', outputSchema);
    this.nodes = input.concat(output);
    this.roots = input.slice(0, 1).concat(output.slice(0, 1));
    this.parameters = input.filter((node) => node.parent === node.root && node.keyword === 'properties');
  }
}

/** Remembers what `compute` makes of a tool, for as long as that tool is unchanged. */
export function perTool<T>(compute: (tool: Tool) => T): (tool: Tool) => T {
  return (tool) => {
    const { remembered } = tool;
    let result = remembered.get(compute);
    if (result === undefined && !remembered.has(compute)) remembered.set(compute, (result = compute(tool)));
    return result as T;
  };
}
