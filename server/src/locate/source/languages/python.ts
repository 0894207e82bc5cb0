import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { lastName, type Entry, type Func, type Module, type Node, type Rec, type Text } from '../model.ts';
import { parameterLines } from './docstring.ts';
import { childrenOf, commaSeparated, hasError, Reader, type FrontEnd } from './reader.ts';

export const frontEnd: FrontEnd = {
  parserFor: () => parser,
  reader: (module: Module) => new PythonReader(module),
};

class PythonReader extends Reader {
  private self?: Rec;

  protected read(syntax: SyntaxNode): Node {
    switch (syntax.name) {
      case 'String':
      case 'FormatString':
        return this.literal(syntax);
      case 'ContinuedString': {
        const parts = childrenOf(syntax).map((child) => this.read(child));
        return { kind: 'join', ...this.place(syntax), parts };
      }
      case 'Number':
      case 'Boolean':
      case 'None':
      case 'UnaryExpression':
        return this.atom(syntax);
      case 'VariableName':
        return this.name(syntax);
      case 'MemberExpression':
        return this.access(syntax);
      case 'CallExpression':
        return this.invocation(syntax, this.read(syntax.firstChild!), syntax.getChild('ArgList'));
      case 'DictionaryExpression':
        return this.dictionary(syntax);
      case 'ArrayExpression':
      case 'TupleExpression':
      case 'SetExpression': {
        const items = commaSeparated(syntax).map((run) => this.read(run.at(-1)!));
        return { kind: 'list', ...this.place(syntax), items };
      }
      case 'BinaryExpression':
        return this.binary(syntax, ['|', 'or']);
      case 'ConditionalExpression': {
        const options = [this.read(syntax.firstChild!), this.read(syntax.lastChild!)];
        return { kind: 'either', ...this.place(syntax), options };
      }
      case 'ParenthesizedExpression':
        return this.readIfPresent(commaSeparated(syntax)[0]?.[0]) ?? this.unknown(syntax);
      case 'AwaitExpression':
      case 'TypeDef':
        return this.readIfPresent(childrenOf(syntax).at(-1)) ?? this.unknown(syntax);
      case 'DecoratedStatement':
        return this.decorated(syntax);
      case 'FunctionDefinition':
        return this.definition(syntax);
      case 'ClassDefinition':
        return this.classOf(syntax);
      case 'AssignStatement':
        return this.assignment(syntax);
      case 'UpdateStatement':
        this.bind(this.source(syntax.firstChild!), this.extended(syntax.firstChild!, syntax.lastChild!));
        return this.skim(syntax);
      case 'ForStatement':
        for (const child of childrenOf(syntax)) {
          if (child.name === 'in') break;
          if (child.name === 'VariableName') this.bind(this.source(child), this.unknown(child));
        }
        return this.skim(syntax);
      case 'ImportStatement':
        return this.importStatement(syntax);
      case 'ReturnStatement':
        return this.returned(syntax);
      default:
        return this.skim(syntax);
    }
  }

  /** `with … as (a, b)`, and a `yield` of nothing. */
  protected override parseable(text: string): string {
    return text
      .replace(/(?<= as )\([\w\s,]*\)(?=[:,])/g, (targets) => '_'.repeat(targets.length))
      .replace(/^([ \t]*)yield(?=[ \t]*(?:#|$))/gm, '$1pass ');
  }

  private literal(syntax: SyntaxNode): Node {
    const [, prefix = '', quote = '"'] = /^(\w*)("""|'''|"|')/.exec(this.source(syntax)) ?? [];
    const holes = syntax.getChildren('FormatReplacement').map((hole): [SyntaxNode, Node] => {
      const [, value, closer] = childrenOf(hole);
      return [hole, value && closer?.name === '}' ? this.read(value) : this.unknown(hole)];
    });
    return this.string(syntax, { quote, prefix, raw: /r/i.test(prefix) }, holes);
  }

  private access(syntax: SyntaxNode): Node {
    const object = this.read(syntax.firstChild!);
    const subscript = syntax.getChild('Subscript');
    if (!subscript) return this.member(object, syntax.lastChild!);
    const call = this.invocation(syntax, object, subscript);
    const [index, ...others] = call.args;
    const isLookup =
      index?.kind === 'text' &&
      others.length === 0 &&
      !/^(Literal|list|List|Optional)$/.test(lastName(object));
    return isLookup ? { kind: 'member', ...this.place(syntax), object, name: index.value } : call;
  }

  private invocation(syntax: SyntaxNode, callee: Node, list: SyntaxNode | null): Node & { kind: 'call' } {
    const args: Node[] = [];
    const entries: Entry[] = [];
    for (const run of commaSeparated(list)) {
      const [first, sign, value] = run;
      if (sign?.name === 'AssignOp' && value) {
        entries.push(this.entry(this.place(first!, value), this.name(first!), this.read(value)));
      } else {
        args.push(this.read(run.find(({ name }) => !name.startsWith('*')) ?? first!));
      }
    }
    return this.call(this.place(syntax, list ?? syntax), callee, args, entries, hasError(list));
  }

  private dictionary(syntax: SyntaxNode): Rec {
    const record = this.record(syntax, 'literal');
    for (const [key, second, value] of commaSeparated(syntax)) {
      if (key!.name === '**' && second) record.bases.push(this.read(second));
      else if (value) {
        record.entries.push(this.entry(this.place(key!, value), this.read(key!), this.read(value), true));
      }
    }
    return record;
  }

  private decorated(syntax: SyntaxNode): Node {
    const decorators = syntax.getChildren('Decorator').flatMap((decorator): Node[] => {
      const [first, ...rest] = decorator.getChildren('VariableName');
      if (!first) return [];
      const callee = rest.reduce<Node>((object, name) => this.member(object, name), this.name(first));
      const list = decorator.getChild('ArgList');
      return [list ? this.invocation(decorator, callee, list) : callee];
    });
    const func = this.read(syntax.lastChild!);
    if (func.kind !== 'function') return func;
    func.decorators = decorators;
    for (const decorator of decorators) if (decorator.kind === 'call') decorator.decorates = func;
    return func;
  }

  private definition(syntax: SyntaxNode): Func {
    const body = syntax.getChild('Body');
    // Annotations and defaults belong to the scope around the function.
    const parameters = commaSeparated(syntax.getChild('ParamList'))
      .filter(([first]) => first!.name === 'VariableName')
      .map((run) => this.variable(run));
    const resultType = this.readIfPresent(syntax.getChild('TypeDef'));
    const func = this.func(syntax, syntax.getChild('VariableName'), () => {
      for (const { name, key } of parameters) {
        const isSelf = name === 'self' || name === 'cls';
        this.bind(name!, isSelf && this.self ? this.self : { ...key, kind: 'unknown' });
      }
      if (body) this.skim(body);
    });
    Object.assign(func, { entries: parameters, resultType, bodyStart: childrenOf(body)[1]?.from });
    func.doc = this.docstring(body, parameters);
    if (func.name) this.declare({ ...func.name, key: func.name, value: func });
    return func;
  }

  private classOf(syntax: SyntaxNode): Rec {
    const record = this.record(syntax, 'type');
    const [name, body] = [syntax.getChild('VariableName'), syntax.getChild('Body')];
    record.bases = commaSeparated(syntax.getChild('ArgList')).map((run) => this.read(run.at(-1)!));
    const [self, enclosing] = [this.self, this.enclosing];
    [this.self, this.enclosing] = [record, undefined];
    if (body) this.inScope(() => this.skim(body));
    [this.self, this.enclosing] = [self, enclosing];
    record.doc = this.docstring(body, record.entries);
    if (name) {
      record.name = this.name(name);
      this.bind(record.name.name, record);
    }
    return record;
  }

  /** Also gives each of `entries` its own line of the docstring. */
  private docstring(body: SyntaxNode | null, entries: Entry[]): Text | undefined {
    const statement = childrenOf(body)[1];
    const literal = statement?.name === 'ExpressionStatement' ? statement.getChild('String') : undefined;
    const doc = literal && this.literal(literal);
    if (doc?.kind !== 'text') return undefined;
    const lines = parameterLines(this.module.source.text, doc.body);
    for (const entry of entries) {
      const span = lines.get(entry.name ?? '');
      if (span) entry.doc = this.stretch(span, doc.quoting);
    }
    return doc;
  }

  /** `name: type = value`, where the last two may be missing. */
  private variable(run: SyntaxNode[]): Entry {
    const last = run.at(-1)!;
    const value = run.at(-2)?.name === 'AssignOp' ? this.read(last) : undefined;
    const type = this.readIfPresent(run.find(({ name }) => name === 'TypeDef'));
    const key = run[0]!.name === 'MemberExpression' ? run[0]!.lastChild! : run[0]!;
    return { ...this.entry(this.place(run[0]!, last), this.name(key), value), type };
  }

  private assignment(syntax: SyntaxNode): Node {
    const children = childrenOf(syntax);
    const [target, next] = children;
    if (next?.name !== 'AssignOp' && next?.name !== 'TypeDef') return this.skim(syntax);
    const entry = this.variable(children);
    if (target!.name === 'VariableName') this.declare(entry);
    else if (/^self\.\w+$/.test(this.source(target!))) this.self?.entries.push(entry);
    return this.unknown(syntax);
  }

  /** In a class's body a name is a member, which the methods do not see. */
  private declare(entry: Entry): void {
    if (this.self && !this.enclosing) this.self.entries.push(entry);
    else if (entry.value) this.bind(entry.name!, entry.value);
  }

  private importStatement(syntax: SyntaxNode): Node {
    const code = this.source(syntax).replace(/#.*|[()\\]/g, ' ');
    const [, from, names = ''] = /^(?:from\s*([\w.]+)\s+)?import\b([^]*)/.exec(code) ?? [];
    for (const item of names.split(',')) {
      const [name = '', , alias] = item.trim().split(/\s+/);
      if (from === undefined) {
        const [top] = name.split('.') as [string];
        this.imported(syntax, name);
        this.bind(alias ?? top, this.imported(syntax, alias ? name : top));
      } else if (name === '*') this.module.starImports.push(this.imported(syntax, from));
      else if (name) this.bind(alias ?? name, this.imported(syntax, from, name));
    }
    return this.unknown(syntax);
  }
}
