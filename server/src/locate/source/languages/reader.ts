import { TreeFragment, type Parser, type SyntaxNode, type Tree } from '@lezer/common';
import { difference } from '../difference.ts';
import type { Span } from '../../lines.ts';
import { decode } from '../literals.ts';
import type {
  Call,
  Entry,
  Func,
  Import,
  Module,
  Name,
  Node,
  Place,
  Quoting,
  Rec,
  Scope,
  Text,
} from '../model.ts';

export interface FrontEnd {
  parserFor(file: string): Parser;
  reader(module: Module): Reader;
}

/** A file's last parse, which makes the next one quick. */
export interface Parse {
  text: string;
  tree: Tree;
}

/** A node's children without comments. */
export function childrenOf(syntax: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = syntax?.firstChild; child; child = child.nextSibling) {
    if (!child.type.isSkipped || child.type.isError) children.push(child);
  }
  return children;
}

/** The runs of children between a pair of brackets and their commas. */
export function commaSeparated(syntax: SyntaxNode | null | undefined): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const child of childrenOf(syntax)) {
    if (child.name === ',') runs.push([]);
    else if (!/^[()[\]{}]$/.test(child.name) && !child.type.isError) runs.at(-1)!.push(child);
  }
  return runs.filter((run) => run.length > 0);
}

export function hasError(syntax: SyntaxNode | null | undefined): boolean {
  return childrenOf(syntax).some((child) => child.type.isError);
}

/** What the front ends share: one walk over a syntax tree that fills a module. */
export abstract class Reader {
  protected scope: Scope;
  /** The function whose body is being read. */
  protected enclosing?: Func;

  constructor(protected readonly module: Module) {
    this.scope = module.scope;
  }

  parse(parser: Parser, last?: Parse): Parse {
    const text = this.parseable(this.module.source.text);
    let reusable: readonly TreeFragment[] = [];
    if (last) {
      const { start, oldEnd, newEnd } = difference(last.text, text);
      const change = { fromA: start, toA: oldEnd, fromB: start, toB: newEnd };
      reusable = TreeFragment.applyChanges(TreeFragment.addTree(last.tree), [change]);
    }
    const tree = parser.parse(text, reusable);
    this.skim(tree.topNode);
    return { text, tree };
  }

  protected abstract read(syntax: SyntaxNode): Node;

  /** The text with valid syntax that the grammar trips over swapped for some of the same length. */
  protected parseable(text: string): string {
    return text;
  }

  /** For syntax that means nothing to us, but may hold some that does. */
  protected skim(syntax: SyntaxNode): Node {
    for (let child = syntax.firstChild; child; child = child.nextSibling) {
      if (child.firstChild) this.read(child);
    }
    return this.unknown(syntax);
  }

  protected readIfPresent(syntax: SyntaxNode | null | undefined): Node | undefined {
    return syntax ? this.read(syntax) : undefined;
  }

  protected place(first: SyntaxNode, last: SyntaxNode = first): Place {
    return { module: this.module, start: first.from, end: last.to };
  }

  protected source({ from, to }: SyntaxNode): string {
    return this.module.source.text.slice(from, to);
  }

  protected unknown(syntax: SyntaxNode): Node {
    return { kind: 'unknown', ...this.place(syntax) };
  }

  protected name(syntax: SyntaxNode, name: string = this.source(syntax)): Name {
    return { kind: 'name', ...this.place(syntax), name, scope: this.scope };
  }

  protected member(object: Node, name: SyntaxNode): Node {
    return { kind: 'member', ...this.place(name), start: object.start, object, name: this.source(name) };
  }

  protected atom(syntax: SyntaxNode): Node {
    const word = this.source(syntax).toLowerCase();
    const value = /^(true|false)$/.test(word) ? word === 'true' : Number(word.replaceAll('_', ''));
    if (/^(null|none|nil)$/.test(word)) return { kind: 'atom', ...this.place(syntax), value: null };
    return Number.isNaN(value) ? this.skim(syntax) : { kind: 'atom', ...this.place(syntax), value };
  }

  protected stretch(body: Span, quoting: Quoting): Text {
    const { module } = this;
    const value = decode(module.source.text.slice(body.start, body.end), module.language, quoting);
    return { kind: 'text', module, ...body, body, value, quoting, isStretch: true };
  }

  /** A string literal. With `holes` it is a template; one that is not closed yet is unknown. */
  protected string(syntax: SyntaxNode, quoting: Quoting, holes: [SyntaxNode, Node][] = []): Node {
    const { quote, prefix = '' } = quoting;
    let start = syntax.from + prefix.length + quote.length;
    const end = syntax.to - quote.length;
    if (end < start || !this.source(syntax).endsWith(quote) || hasError(syntax)) return this.unknown(syntax);
    if (holes.length === 0) {
      return { ...this.stretch({ start, end }, quoting), ...this.place(syntax), isStretch: false };
    }
    const parts: Node[] = [];
    for (const [hole, value] of holes) {
      parts.push(this.stretch({ start, end: hole.from }, quoting), value);
      start = hole.to;
    }
    parts.push(this.stretch({ start, end }, quoting));
    return { kind: 'join', ...this.place(syntax), parts };
  }

  protected binary(syntax: SyntaxNode, alternatives: readonly string[]): Node {
    const [left, operator, right] = childrenOf(syntax);
    if (!left || !operator || !right) return this.skim(syntax);
    const sides = [this.read(left), this.read(right)];
    const sign = this.source(operator);
    if (alternatives.includes(sign)) return { kind: 'either', ...this.place(syntax), options: sides };
    if (sign !== '+') return this.unknown(syntax);
    const parts = sides.flatMap((side) => (side.kind === 'join' ? side.parts : [side]));
    return { kind: 'join', ...this.place(syntax), parts };
  }

  protected call(place: Place, callee: Node, args: Node[], entries: Entry[] = [], damaged = false): Call {
    const call: Call = { kind: 'call', ...place, callee, args, entries, damaged };
    for (const inner of [callee, ...args]) {
      if (inner.kind === 'call' || inner.kind === 'record') inner.outer = call;
    }
    this.module.sites.push(call);
    return call;
  }

  protected record(syntax: SyntaxNode, form: Rec['form']): Rec {
    const damaged = form === 'literal' && hasError(syntax);
    const record: Rec = { kind: 'record', ...this.place(syntax), form, entries: [], bases: [], damaged };
    this.module.sites.push(record);
    return record;
  }

  protected entry(place: Place, key: Node, value?: Node, isComputed = false): Entry {
    const name = key.kind === 'text' ? key.value : key.kind === 'name' && !isComputed ? key.name : undefined;
    return { ...place, name, key, value };
  }

  /** Runs `readInside` in the function's own scope. */
  protected func(syntax: SyntaxNode, name: SyntaxNode | null, readInside: (func: Func) => void): Func {
    const func: Func = { kind: 'function', ...this.place(syntax), entries: [], returns: [], decorators: [] };
    if (name) func.name = this.name(name);
    const outer = this.enclosing;
    this.enclosing = func;
    this.inScope(() => readInside(func));
    this.enclosing = outer;
    this.module.sites.push(func);
    return func;
  }

  protected returned(syntax: SyntaxNode): Node {
    const values = childrenOf(syntax).filter(({ name }) => !/^(return|[,;])$/.test(name));
    for (const value of values.map((child) => this.read(child))) this.enclosing?.returns.push(value);
    return this.unknown(syntax);
  }

  protected inScope<T>(readInside: () => T): T {
    const parent = this.scope;
    this.scope = { bindings: new Map(), parent };
    const result = readInside();
    this.scope = parent;
    return result;
  }

  protected bind(name: string, value: Node, scope: Scope = this.scope): void {
    const values = scope.bindings.get(name);
    if (values) values.push(value);
    else scope.bindings.set(name, [value]);
  }

  /** Whether `x += y` runs is not known, so what it adds is not either. */
  protected extended(target: SyntaxNode, addition: SyntaxNode): Node {
    return {
      kind: 'join',
      ...this.place(target, addition),
      parts: [this.name(target), this.unknown(addition)],
    };
  }

  /** The scope that an assignment to a declared name changes. */
  protected scopeOf(name: string): Scope {
    let { scope } = this;
    while (scope.parent && !scope.bindings.has(name)) scope = scope.parent;
    return scope;
  }

  protected imported(syntax: SyntaxNode, from: string, name?: string): Import {
    const node: Import = { kind: 'import', ...this.place(syntax), from, name };
    this.module.imports.push(node);
    return node;
  }
}
