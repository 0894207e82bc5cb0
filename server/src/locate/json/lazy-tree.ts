import type { Node, NodeType } from 'jsonc-parser';
import { tooDeep } from '../../formats/limits.ts';
import { skipBlank, valueEnd } from './scan.ts';

const TYPES: Record<string, NodeType> = {
  '{': 'object',
  '[': 'array',
  '"': 'string',
  t: 'boolean',
  f: 'boolean',
  n: 'null',
};

/** The syntax tree of a sound value that runs to the end of `text`. A node's members are read when they are first wanted. */
export function lazyTree(text: string, offset: number = 0): Node {
  return new LazyNode(text, offset, text.length - offset);
}

class LazyNode implements Node {
  readonly type: NodeType;
  private members?: Node[];

  constructor(
    private readonly text: string,
    readonly offset: number,
    readonly length: number,
    readonly parent?: Node,
  ) {
    this.type = TYPES[text[offset]!] ?? 'number';
  }

  get value(): unknown {
    return JSON.parse(this.text.slice(this.offset, this.offset + this.length));
  }

  get children(): Node[] | undefined {
    if (this.type !== 'object' && this.type !== 'array') return undefined;
    if (this.members) return this.members;
    const { text } = this;
    this.members = [];
    for (let at = skipBlank(text, this.offset + 1); at < this.offset + this.length - 1;) {
      const member = this.type === 'object' ? this.propertyAt(at) : this.nodeAt(at, this);
      this.members.push(member);
      at = this.pastSeparator(member);
    }
    return this.members;
  }

  private propertyAt(offset: number): Node {
    const property = { type: 'property' as const, offset, length: 0, parent: this, children: [] as Node[] };
    const key = this.nodeAt(offset, property);
    const value = this.nodeAt(this.pastSeparator(key), property);
    property.children.push(key, value);
    property.length = value.offset + value.length - offset;
    return property;
  }

  private nodeAt(offset: number, parent: Node): Node {
    const end = valueEnd(this.text, offset);
    if (typeof end !== 'number') throw tooDeep('The JSON');
    return new LazyNode(this.text, offset, end - offset, parent);
  }

  /** Past the colon, comma or closing bracket that follows a node. */
  private pastSeparator({ offset, length }: Node): number {
    return skipBlank(this.text, skipBlank(this.text, offset + length) + 1);
  }
}
