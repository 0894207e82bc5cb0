import { isObject, type Json, type JsonObject, type Path } from '../formats/json.ts';

export type SchemaSide = 'inputSchema' | 'outputSchema';

/** A place where a subschema stands, and what stands there. */
export class SchemaNode {
  /** The keywords; none if `value` is a boolean or no schema at all. */
  readonly schema: JsonObject;
  readonly root: SchemaNode;

  constructor(
    readonly side: SchemaSide,
    readonly value: Json | undefined,
    readonly parent?: SchemaNode,
    /** The parent's keyword that holds this node. */
    readonly keyword?: string,
    /** Its name or index under that keyword. */
    readonly key?: string | number,
  ) {
    this.schema = isObject(value) ? value : NO_KEYWORDS;
    this.root = parent?.root ?? this;
  }

  /** From the tool. Built on demand, as few nodes are ever reported. */
  get path(): Path {
    if (!this.parent || this.keyword === undefined) return [this.side];
    return [...this.parent.path, this.keyword, ...(this.key === undefined ? [] : [this.key])];
  }

  /** The property's name, if this node describes one. */
  get propertyName(): string | undefined {
    return this.keyword === 'properties' ? String(this.key) : undefined;
  }
}

const NO_KEYWORDS: JsonObject = Object.freeze({});

type Holds = 'one' | 'list' | 'map' | 'one-or-list';

/** Entries of a table that give these keywords one value. */
export const each = <const T>(value: T, keywords: string): [string, T][] =>
  keywords.split(' ').map((keyword) => [keyword, value]);

/** The keywords that hold subschemas, in any dialect from draft-04 to 2020-12. */
export const SUBSCHEMA_KEYWORDS: ReadonlyMap<string, Holds> = new Map([
  ...each('one', 'additionalProperties additionalItems unevaluatedProperties unevaluatedItems'),
  ...each('one', 'contains contentSchema propertyNames not if then else'),
  ...each('list', 'allOf anyOf oneOf prefixItems'),
  ...each('map', 'properties patternProperties $defs definitions dependentSchemas dependencies'),
  ...each('one-or-list', 'items'),
]);

/** The schema and all its subschemas, parents first. References are not followed. */
export function schemaNodes(side: SchemaSide, schema: Json | undefined): SchemaNode[] {
  const nodes: SchemaNode[] = [];
  const visit = (node: SchemaNode): void => {
    nodes.push(node);
    for (const keyword in node.schema) {
      const holds = SUBSCHEMA_KEYWORDS.get(keyword);
      const held = node.schema[keyword];
      if (holds === 'map') {
        if (!isObject(held)) continue;
        for (const key in held) {
          const listsNames = keyword === 'dependencies' && Array.isArray(held[key]);
          if (!listsNames) visit(new SchemaNode(side, held[key], node, keyword, key));
        }
      } else if (Array.isArray(held) && (holds === 'list' || holds === 'one-or-list')) {
        held.forEach((item, index) => visit(new SchemaNode(side, item, node, keyword, index)));
      } else if (holds === 'one' || holds === 'one-or-list') {
        visit(new SchemaNode(side, held, node, keyword));
      }
    }
  };
  if (schema !== undefined) visit(new SchemaNode(side, schema));
  return nodes;
}
