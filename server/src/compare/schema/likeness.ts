import { canonicalText, isObject, type Json, type JsonObject } from '../../formats/json.ts';
import { schemaNodes, SUBSCHEMA_KEYWORDS, type SchemaNode } from '../../lint/schema-walk.ts';
import { resolveRef } from '../../lint/schema/refs.ts';

/** Keywords that change neither what is accepted nor what it means. */
const IDLE = /^(?:description|title|examples?|\$comment|\$schema|\$id|\$anchor|\$defs|definitions|x-.*)$/;
const UNORDERED = new Set(['type', 'required', 'enum', 'allOf', 'anyOf', 'oneOf']);
/** Each round looks one level further. Past this, no two schemas count as alike. */
const MAX_ROUNDS = 500;

const leadsOn = (keyword: string): boolean => keyword === '$ref' || SUBSCHEMA_KEYWORDS.has(keyword);

/**
 * Which subschemas of some schemas say the same thing, through references and their loops.
 * All start out alike, and are told apart by their keywords until no group splits any more.
 */
export class Likeness {
  private readonly targets = new Map<JsonObject, Json | undefined>();
  private groups = new Map<JsonObject, number>();

  constructor(roots: readonly Json[]) {
    const schemas = new Set<JsonObject>();
    for (const root of roots) this.collect(root, schemaNodes('inputSchema', root), schemas);
    // Only the keywords that lead to other schemas can read differently in a later round.
    const spellings = [...schemas].map((schema) => {
      const keywords = Object.keys(schema)
        .filter((keyword) => !IDLE.test(keyword))
        .sort();
      const own = this.spell(
        schema,
        keywords.filter((keyword) => !leadsOn(keyword)),
      );
      return { schema, own, leading: keywords.filter(leadsOn) };
    });
    for (let round = 0, known = 0; round < MAX_ROUNDS; round++) {
      const numbers = new Map<string, number>();
      const numberOf = (text: string): number =>
        numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
      this.groups = new Map(
        spellings.map(({ schema, own, leading }) => [
          schema,
          numberOf(leading.length > 0 ? own + this.spell(schema, leading) : own),
        ]),
      );
      if (numbers.size === known) return;
      known = numbers.size;
    }
    this.groups = new Map([...schemas].map((schema, index) => [schema, index]));
  }

  /** What the schema's `$ref` points to, if it resolves. */
  target(schema: JsonObject): Json | undefined {
    return this.targets.get(schema);
  }

  /** Past references that say nothing else. */
  meant(schema: Json): Json {
    const seen = new Set<Json>();
    while (isObject(schema) && this.target(schema) !== undefined && !seen.has(schema)) {
      if (Object.keys(schema).some((keyword) => keyword !== '$ref' && !IDLE.test(keyword))) break;
      seen.add(schema);
      schema = this.target(schema)!;
    }
    return schema;
  }

  /** Equal for subschemas that are alike. */
  label(schema: Json): string {
    const meant = this.meant(schema);
    return isObject(meant) ? `#${this.groups.get(meant) ?? 0}` : canonicalText(meant);
  }

  /** Equal for two schemas in which this keyword is alike. */
  keywordLabel(schema: JsonObject, keyword: string): string {
    const value = schema[keyword];
    if (value === undefined) return '';
    if (keyword === '$ref') return this.label(this.target(schema) ?? value);
    const holds = SUBSCHEMA_KEYWORDS.get(keyword);
    const labelOf = (each: Json): string => (holds ? this.label(each) : canonicalText(each));
    if (UNORDERED.has(keyword)) return [value].flat().map(labelOf).sort().join();
    if (holds === 'map' && isObject(value)) {
      return JSON.stringify(
        Object.keys(value)
          .sort()
          .map((key) => [key, labelOf(value[key]!)]),
      );
    }
    return Array.isArray(value) ? `[${value.map(labelOf).join()}]` : labelOf(value);
  }

  private spell(schema: JsonObject, keywords: string[]): string {
    return JSON.stringify(keywords.map((keyword) => [keyword, this.keywordLabel(schema, keyword)]));
  }

  private collect(root: Json, nodes: SchemaNode[], schemas: Set<JsonObject>): void {
    for (const node of nodes) {
      if (!isObject(node.value) || schemas.has(node.value)) continue;
      schemas.add(node.value);
      if (typeof node.value.$ref !== 'string') continue;
      const target = resolveRef(root, node.value.$ref, node);
      this.targets.set(node.value, target);
      // A reference may lead under a keyword that JSON Schema does not know, such as "components".
      if (isObject(target) && !schemas.has(target))
        for (const each of schemaNodes('inputSchema', target)) nodes.push(each);
    }
  }
}
