import { isObject, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import type { Fix } from '../rule.ts';
import { followRefs } from '../schema/refs.ts';
import type { SchemaNode } from '../schema-walk.ts';
import { perTool, type Tool } from '../tool.ts';
import { documentedParameters } from './docstring.ts';
import { setValue } from './fixes.ts';
import { interned } from './per-text.ts';
import { replaceSpans, textOf, type Span } from './spans.ts';
import { wordsOf } from './words.ts';
import { isInCondition } from '../schema/position.ts';

/** Searching a `required` list of this length once for each of its names would be slow. */
const LONG_LIST = 100;
const longLists = new WeakMap<Json[], Set<Json>>();

/** A named input at any depth, with the words that explain it. */
export class Parameter {
  readonly name: string;
  /** Its keywords, seen through a `$ref` and through the "or null" that Pydantic wraps options in. */
  readonly schema: JsonObject;
  /** Its own description, or else its entry in the tool's description. Empty if it has neither. */
  readonly text: string;
  private readonly entry?: Span;

  constructor(
    private readonly tool: Tool,
    readonly node: SchemaNode,
  ) {
    this.name = String(node.key);
    this.schema = unwrapped(node.root.schema, node.schema);
    const { description } = this.schema;
    const own = typeof description === 'string' && description.trim() ? description : undefined;
    this.entry = own === undefined && this.isTopLevel ? documentedParameters(tool).get(this.name) : undefined;
    this.text = this.entry ? textOf(tool.description, this.entry) : own ? interned(own) : '';
  }

  get words(): readonly string[] {
    return wordsOf(this.name);
  }

  get isTopLevel(): boolean {
    return this.node.parent === this.node.root;
  }

  /** The `required` list of the object that holds it. */
  get requiredList(): Json[] {
    const required = this.node.parent?.schema.required;
    return Array.isArray(required) ? required : [];
  }

  get isRequired(): boolean {
    const list = this.requiredList;
    if (list.length < LONG_LIST) return list.includes(this.name);
    if (!longLists.has(list)) longLists.set(list, new Set(list));
    return longLists.get(list)?.has(this.name) === true;
  }

  /** Where `text` stands, or the parameter itself if it has none of its own. */
  get textPath(): Path {
    if (this.entry) return ['description'];
    const hasOwn = this.text && this.node.schema.description !== undefined;
    return hasOwn ? [...this.node.path, 'description'] : this.node.path;
  }

  hasType(...types: string[]): boolean {
    const { type } = this.schema;
    return Array.isArray(type) ? types.some((each) => type.includes(each)) : types.includes(type as string);
  }

  /** Replaces a span of `text`. */
  reword(title: string, { start, end }: Span, replacement: string): Fix {
    const offset = this.entry?.start ?? 0;
    const whole = this.entry ? this.tool.description : this.text;
    const value = replaceSpans(whole, [{ start: start + offset, end: end + offset }], replacement);
    return setValue(title, this.entry ? ['description'] : [...this.node.path, 'description'], value);
  }

  /** Puts the cursor in `text`. */
  askForWords(title: string): Fix {
    const fix = this.reword(title, { start: 0, end: 0 }, '');
    return { ...fix, cursor: fix.changes[0]?.path };
  }

  setRequired(isRequired: boolean): Fix {
    const list = this.requiredList;
    const path = [...this.node.path.slice(0, -2), 'required'];
    const title = `Make "${this.name}" ${isRequired ? 'required' : 'optional'}`;
    if (isRequired && !list.length) return setValue(title, path, [this.name]);
    if (isRequired) return setValue(title, [...path, '-'], this.name);
    const removed = list.length === 1 ? path : [...path, list.indexOf(this.name)];
    return { title, safety: 'review', changes: [{ op: 'remove', path: removed }] };
  }
}

function unwrapped(root: Json, schema: JsonObject): JsonObject {
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (branches === undefined && schema.$ref === undefined) return schema;
  const real = Array.isArray(branches)
    ? branches.filter((each) => !isObject(each) || each.type !== 'null')
    : [];
  const inner = followRefs(root, real.length === 1 ? real[0] : schema);
  return isObject(inner) ? { ...inner, ...schema } : schema;
}

export const parametersOf = perTool((tool: Tool): Parameter[] =>
  tool.nodes
    .filter(
      (node) =>
        node.keyword === 'properties' &&
        node.side === 'inputSchema' &&
        node.value !== false &&
        !isInCondition(node),
    )
    .map((node) => new Parameter(tool, node)),
);

export const topParametersOf = perTool((tool) => parametersOf(tool).filter((each) => each.isTopLevel));

/** The names and fixed values in a tool's schemas, which its prose may mention freely. */
export const vocabularyOf = perTool((tool: Tool): Set<string> => {
  const vocabulary = new Set<string>();
  for (const { key, schema } of tool.nodes) {
    if (typeof key === 'string') vocabulary.add(key);
    if (typeof schema.const === 'string') vocabulary.add(schema.const);
    if (typeof schema.default === 'string') vocabulary.add(schema.default);
    if (!Array.isArray(schema.enum)) continue;
    for (const value of schema.enum) if (typeof value === 'string') vocabulary.add(value);
  }
  return vocabulary;
});
