import type { SyntaxNode } from '@lezer/common';
import { parser as baseParser } from '@lezer/javascript';
import { lastName, type Entry, type Func, type Module, type Node, type Rec } from '../model.ts';
import { childrenOf, commaSeparated, hasError, Reader, type FrontEnd } from './reader.ts';

const typescript = baseParser.configure({ dialect: 'ts' });
const withJsx = baseParser.configure({ dialect: 'ts jsx' });

export const frontEnd: FrontEnd = {
  parserFor: (file) => (file.endsWith('x') ? withJsx : typescript),
  reader: (module: Module) => new JavaScriptReader(module),
};

const after = (children: SyntaxNode[], name: string): SyntaxNode | undefined =>
  children.find((_, index) => children[index - 1]?.name === name);

class JavaScriptReader extends Reader {
  private self?: Rec;

  protected read(syntax: SyntaxNode): Node {
    switch (syntax.name) {
      case 'String':
        return this.string(syntax, { quote: this.source(syntax)[0]! });
      case 'TemplateString':
        return this.template(syntax);
      case 'Number':
      case 'BooleanLiteral':
      case 'null':
      case 'UnaryExpression':
        return this.atom(syntax);
      case 'VariableName':
      case 'this':
      case 'super':
        return this.name(syntax);
      case 'MemberExpression':
        return this.access(syntax);
      case 'CallExpression':
      case 'NewExpression':
        return this.invocation(syntax);
      case 'TaggedTemplateExpression':
        return this.call(this.place(syntax), this.read(syntax.firstChild!), [this.read(syntax.lastChild!)]);
      case 'ObjectExpression':
        return this.object(syntax);
      case 'ArrayExpression':
        return { kind: 'list', ...this.place(syntax), items: this.values(syntax) };
      case 'BinaryExpression':
        if (syntax.getChild('as') ?? syntax.getChild('satisfies')) return this.read(syntax.firstChild!);
        return this.binary(syntax, ['??', '||', '&&']);
      case 'ConditionalExpression': {
        const branches = childrenOf(syntax).filter(({ name }) => name !== 'LogicOp');
        const options = branches.map((branch) => this.read(branch)).slice(1);
        return { kind: 'either', ...this.place(syntax), options };
      }
      case 'ParenthesizedExpression':
      case 'SequenceExpression':
        return this.values(syntax).at(-1) ?? this.unknown(syntax);
      case 'AwaitExpression':
      case 'PrefixCast':
      case 'Decorator':
        return this.read(syntax.lastChild!);
      case 'InstantiationExpression':
      case 'PostfixExpression':
        return this.read(syntax.firstChild!);
      case 'ArrowFunction':
      case 'FunctionExpression':
        return this.callable(syntax, null);
      case 'FunctionDeclaration':
        return this.declared(this.callable(syntax, syntax.getChild('VariableDefinition')));
      case 'ClassDeclaration':
      case 'ClassExpression':
        return this.declared(this.classOf(syntax));
      case 'EnumDeclaration':
        return this.declared(this.enumOf(syntax));
      case 'VariableDeclaration':
      case 'ForOfSpec':
      case 'ForInSpec':
        return this.variables(syntax);
      case 'AssignmentExpression':
        return this.assignment(syntax);
      case 'ImportDeclaration':
      case 'ExportDeclaration':
        return this.moduleLink(syntax);
      case 'ReturnStatement':
        return this.returned(syntax);
      case 'Block':
      case 'ForStatement':
        return this.inScope(() => this.skim(syntax));
      case 'TypeAnnotation':
      case 'InterfaceDeclaration':
      case 'TypeAliasDeclaration':
        return this.unknown(syntax);
      default:
        return this.skim(syntax);
    }
  }

  /** An arrow function's type predicate, the type of what is caught, and `type` before an imported name. */
  protected override parseable(text: string): string {
    return text.replace(
      /(?<=\): )\w+ is |(?<=catch ?\(\w+): \w+|\btype (?=[\w$]+\s*(?:[,}]|as ))/g,
      (words) => ' '.repeat(words.length),
    );
  }

  private values(syntax: SyntaxNode | null): Node[] {
    return commaSeparated(syntax).map((run) => this.read(run.at(-1)!));
  }

  private template(syntax: SyntaxNode): Node {
    const holes = syntax
      .getChildren('Interpolation')
      .map((hole): [SyntaxNode, Node] => [hole, this.read(childrenOf(hole)[1] ?? hole)]);
    return this.string(syntax, { quote: '`' }, holes);
  }

  private access(syntax: SyntaxNode): Node {
    const children = childrenOf(syntax);
    const object = this.read(children[0]!);
    if (children.at(-1)!.name.endsWith('PropertyName')) return this.member(object, children.at(-1)!);
    const index = this.readIfPresent(after(children, '['));
    if (index?.kind !== 'text') return this.unknown(syntax);
    return { kind: 'member', ...this.place(syntax), object, name: index.value };
  }

  private invocation(syntax: SyntaxNode): Node {
    const callee = this.read(childrenOf(syntax).find(({ name }) => name !== 'new') ?? syntax.firstChild!);
    const list = syntax.getChild('ArgList');
    const args = this.values(list);
    const [first] = args;
    if (lastName(callee) === 'require' && first?.kind === 'text') return this.imported(syntax, first.value);
    if (lastName(callee) === '__exportStar' && first?.kind === 'import') this.module.starImports.push(first);
    return this.call(this.place(syntax), callee, args, [], hasError(list));
  }

  private object(syntax: SyntaxNode): Rec {
    const record = this.record(syntax, 'literal');
    for (const property of syntax.getChildren('Property')) {
      if (property.firstChild?.name === 'Spread') record.bases.push(this.read(property.lastChild!));
      else this.addMember(record, property, ':');
    }
    return record;
  }

  /** A member of an object or class: a value after `sign`, a method or a shorthand. */
  private addMember(record: Rec, syntax: SyntaxNode, sign: string): void {
    const children = childrenOf(syntax);
    const computed = after(children, '[');
    const keySyntax = computed ?? children.find(({ name }) => /PropertyDefinition$|^String$/.test(name));
    if (!keySyntax) return void this.skim(syntax);
    const key = computed || keySyntax.name === 'String' ? this.read(keySyntax) : this.name(keySyntax);
    const value = syntax.getChild('ParamList')
      ? this.callable(syntax, computed ? null : keySyntax)
      : (this.readIfPresent(after(children, sign)) ?? (children.length === 1 ? key : undefined));
    if (value) record.entries.push(this.entry(this.place(syntax), key, value, !!computed));
  }

  private callable(syntax: SyntaxNode, name: SyntaxNode | null): Func {
    const decorators = syntax.getChildren('Decorator').map((decorator) => this.read(decorator));
    return this.func(syntax, name, (func) => {
      func.decorators = decorators;
      for (const decorator of decorators) if (decorator.kind === 'call') decorator.decorates = func;
      for (const run of commaSeparated(syntax.getChild('ParamList'))) {
        for (const pattern of run) this.bindPattern(pattern);
        func.entries.push({ ...this.place(run[0]!), key: this.unknown(run[0]!) });
      }
      const body = syntax.lastChild!;
      const result = this.read(body);
      if (body.name !== 'Block') func.returns.push(result);
    });
  }

  private classOf(syntax: SyntaxNode): Rec {
    const record = this.record(syntax, 'type');
    const name = syntax.getChild('VariableDefinition');
    if (name) record.name = this.name(name);
    const base = this.readIfPresent(after(childrenOf(syntax), 'extends'));
    if (base) record.bases.push(base);
    for (const decorator of syntax.getChildren('Decorator')) this.read(decorator);
    const outer = this.self;
    this.self = record;
    this.inScope(() => {
      this.bind('this', record);
      for (const member of childrenOf(syntax.getChild('ClassBody'))) this.addMember(record, member, 'Equals');
    });
    this.self = outer;
    return record;
  }

  private enumOf(syntax: SyntaxNode): Rec {
    const record = this.record(syntax, 'type');
    const name = syntax.getChild('TypeDefinition');
    if (name) record.name = this.name(name);
    record.entries = commaSeparated(syntax.getChild('EnumBody')).map(([key, , value]): Entry => {
      return this.entry(this.place(key!, value), this.name(key!), this.readIfPresent(value));
    });
    return record;
  }

  private declared(node: Func | Rec): Node {
    if (node.name) this.bind(node.name.name, node);
    return node;
  }

  private variables(syntax: SyntaxNode): Node {
    for (const run of commaSeparated(syntax)) {
      const value = this.readIfPresent(after(run, 'Equals'));
      this.readIfPresent(after(run, 'of'));
      const pattern = run.find(({ name }) => /^VariableDefinition$|Pattern$/.test(name));
      if (pattern) this.bindPattern(pattern, value);
    }
    return this.unknown(syntax);
  }

  /** A name with no known value is bound too, as it hides the same name further out. */
  private bindPattern(pattern: SyntaxNode, value?: Node): void {
    if (pattern.name === 'VariableDefinition') {
      this.bind(this.source(pattern), value ?? this.unknown(pattern));
    } else if (pattern.name === 'PatternProperty') {
      const inner = value && this.member(value, pattern.firstChild!);
      for (const child of childrenOf(pattern)) this.bindPattern(child, inner);
    } else if (pattern.name.endsWith('Pattern')) {
      const inner = pattern.name === 'ObjectPattern' ? value : undefined;
      for (const child of childrenOf(pattern)) this.bindPattern(child, inner);
    }
  }

  private assignment(syntax: SyntaxNode): Node {
    const [targetSyntax, operator, valueSyntax] = childrenOf(syntax);
    if (!targetSyntax || !operator || !valueSyntax) return this.skim(syntax);
    const target = this.read(targetSyntax);
    const value = this.read(valueSyntax);
    const isPlain = operator.name === 'Equals';
    if (target.kind === 'name') {
      const bound = isPlain ? value : this.extended(targetSyntax, valueSyntax);
      this.bind(target.name, bound, this.scopeOf(target.name));
    } else if (target.kind === 'member' && isPlain) {
      const key = this.name(targetSyntax.lastChild!, target.name);
      const entry = this.entry(this.place(syntax), key, value);
      const owner = lastName(target.object);
      if (owner === 'this') this.self?.entries.push(entry);
      else if (owner === 'module' && target.name === 'exports') this.export('default', value);
      else if (owner === 'exports' && !this.source(valueSyntax).endsWith('void 0')) {
        this.export(target.name, value);
      }
    }
    return value;
  }

  private export(name: string, value: Node): void {
    if (value.kind !== 'name' || value.name !== name) this.bind(name, value, this.module.scope);
  }

  private moduleLink(syntax: SyntaxNode): Node {
    const children = childrenOf(syntax);
    const isImport = syntax.name === 'ImportDeclaration';
    const path = isImport ? syntax.getChild('String') : after(children, 'from');
    const from = path ? this.source(path).slice(1, -1) : undefined;
    const group = syntax.getChild('ImportGroup') ?? syntax.getChild('ExportGroup');
    for (const run of commaSeparated(group)) {
      const [original, local] = [run.find(({ name }) => name !== 'type') ?? run[0]!, run.at(-1)!];
      const value = from ? this.imported(local, from, this.source(original)) : this.name(original);
      this.export(this.source(local), value);
    }
    if (from === undefined) {
      const declaration = group ? undefined : children.findLast(({ name }) => name !== ';');
      const value = this.readIfPresent(declaration);
      if (value && syntax.getChild('default')) this.export('default', value);
      return this.unknown(syntax);
    }
    const whole = this.imported(syntax, from);
    const namespace = after(children, 'as');
    if (namespace) this.export(this.source(namespace), whole);
    else if (syntax.getChild('Star')) this.module.starImports.push(whole);
    const [, first] = children;
    if (first?.name === 'VariableDefinition') this.export(this.source(first), { ...whole, name: 'default' });
    return whole;
  }
}
