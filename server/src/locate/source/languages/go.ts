import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/go';
import type { Entry, Func, Module, Node, Rec, Text } from '../model.ts';
import { childrenOf, commaSeparated, hasError, Reader, type FrontEnd } from './reader.ts';

export const frontEnd: FrontEnd = {
  parserFor: () => parser,
  reader: (module: Module) => new GoReader(module),
};

/** The ways in which Go's schema libraries take a description from a struct tag, most exact first. */
const DESCRIPTION_TAGS: [RegExp, 'whole' | 'list'][] = [
  [/\b(?:jsonschema_)?description:"((?:\\.|[^"\\])*)"/d, 'whole'],
  [/\bjsonschema:"(?:[^"]*,)?description=((?:\\\\,|\\.|[^",\\])*)/d, 'list'],
  [/\bjsonschema:"(?!required[",]|\w+=)((?:\\.|[^"\\])*)"/d, 'whole'],
];

class GoReader extends Reader {
  protected read(syntax: SyntaxNode): Node {
    switch (syntax.name) {
      case 'String': {
        const quote = this.source(syntax)[0]!;
        return this.string(syntax, { quote, raw: quote === '`' });
      }
      case 'Number':
      case 'Bool':
      case 'Nil':
        return this.atom(syntax);
      case 'VariableName':
      case 'TypeName':
        return this.name(syntax);
      case 'SelectorExpr':
      case 'QualifiedType':
        return this.member(this.read(syntax.firstChild!), syntax.lastChild!);
      case 'UnaryExp':
        return /^[&*]/.test(this.source(syntax)) ? this.read(syntax.lastChild!) : this.atom(syntax);
      case 'PointerType':
        return this.read(syntax.lastChild!);
      case 'ParameterizedType':
      case 'ParameterizedExpr':
        return this.read(syntax.firstChild!);
      case 'SliceType':
      case 'ArrayType':
      case 'MapType':
        return this.call(this.place(syntax), this.name(syntax, 'list'), [this.read(syntax.lastChild!)]);
      case 'ParenthesizedExpr':
        return this.readIfPresent(commaSeparated(syntax)[0]?.[0]) ?? this.unknown(syntax);
      case 'BinaryExp':
        return this.binary(syntax, []);
      case 'CallExpr':
        return this.invocation(syntax);
      case 'TypedLiteral':
        return this.composite(syntax.lastChild!, syntax.firstChild!);
      case 'LiteralValue':
        return this.composite(syntax);
      case 'StructType':
        return this.struct(syntax);
      case 'FunctionDecl':
      case 'MethodDecl':
      case 'FunctionLiteral':
        return this.callable(syntax);
      case 'TypeSpec':
        this.bind(this.source(syntax.firstChild!), this.read(syntax.lastChild!));
        return this.unknown(syntax);
      case 'ConstSpec':
      case 'VarSpec':
      case 'VarDecl':
      case 'Assignment':
      case 'RangeClause':
        return this.assignment(syntax);
      case 'ImportSpec': {
        const from = this.source(syntax.lastChild!).slice(1, -1);
        const alias = syntax.getChild('DefName');
        this.bind(alias ? this.source(alias) : from.split('/').at(-1)!, this.imported(syntax, from));
        return this.unknown(syntax);
      }
      case 'ReturnStatement':
        return this.returned(syntax);
      case 'Block':
        return this.inScope(() => this.skim(syntax));
      default:
        return this.skim(syntax);
    }
  }

  /** Type arguments follow the others. With one of them, the grammar sees an index. */
  private invocation(syntax: SyntaxNode): Node {
    const head = syntax.firstChild!;
    const isIndexed = head.name === 'IndexExpr';
    const types = isIndexed ? childrenOf(head).slice(2, 3) : commaSeparated(head.getChild('TypeArgs')).flat();
    const list = syntax.getChild('Arguments');
    const args = [...commaSeparated(list).map(([first]) => first!), ...types].map((arg) => this.read(arg));
    return this.call(
      this.place(syntax),
      this.read(isIndexed ? head.firstChild! : head),
      args,
      [],
      hasError(list),
    );
  }

  private composite(body: SyntaxNode, type?: SyntaxNode): Node {
    const elements = body.getChildren('Element');
    if (type?.name === 'SliceType' || elements.some((element) => !element.getChild('Key'))) {
      const items = elements.map((element) => this.read(element.lastChild!));
      return { kind: 'list', ...this.place(body), items };
    }
    const record = this.record(body, 'literal');
    if (type) record.name = this.name(type);
    record.entries = elements.map((element) => {
      const key = this.read(element.firstChild!.firstChild ?? element.firstChild!);
      return this.entry(this.place(element), key, this.read(element.lastChild!), type?.name === 'MapType');
    });
    return record;
  }

  private struct(syntax: SyntaxNode): Rec {
    const record = this.record(syntax, 'type');
    for (const field of syntax.getChild('StructBody')?.getChildren('FieldDecl') ?? []) {
      const tagNode = this.readIfPresent(field.getChild('String'));
      const tag = tagNode?.kind === 'text' ? tagNode : undefined;
      const type = this.readIfPresent(childrenOf(field).findLast(({ name }) => name !== 'String'));
      const names = field.getChildren('FieldName');
      if (names.length === 0 && type) record.bases.push(type);
      for (const key of names) {
        const name = /\bjson:"([^",]+)/.exec(tag?.value ?? '')?.[1] ?? this.source(key);
        const doc = tag?.quoting.raw ? this.tagDescription(tag) : undefined;
        record.entries.push({ ...this.place(field), name, key: this.name(key), type, tag, doc });
      }
    }
    return record;
  }

  private tagDescription({ value, body }: Text): Text | undefined {
    for (const [pattern, tag] of DESCRIPTION_TAGS) {
      const [start, end] = pattern.exec(value)?.indices?.[1] ?? [];
      if (start === undefined) continue;
      return this.stretch({ start: body.start + start, end: body.start + end! }, { quote: '"', tag });
    }
    return undefined;
  }

  private callable(syntax: SyntaxNode): Func {
    const name = syntax.getChild('DefName') ?? syntax.getChild('FieldName');
    const lists = syntax.getChildren('Parameters').map((list) => this.parameters(list));
    const receiver = syntax.name === 'MethodDecl' ? lists.shift()! : [];
    const [parameters = [], results = []] = lists;
    const func = this.func(syntax, name, () => {
      for (const { name: local, key } of [...receiver, ...parameters]) {
        if (local) this.bind(local, { ...key, kind: 'unknown' });
      }
      this.readIfPresent(syntax.getChild('Block'));
    });
    func.entries = parameters;
    // A typed handler returns (*CallToolResult, Output, error).
    func.resultType = results.length === 3 ? results[1]!.type : undefined;
    // A method is bound with a dot, as only a selector reaches it.
    if (name) this.bind((receiver.length > 0 ? '.' : '') + this.source(name), func);
    return func;
  }

  private parameters(list: SyntaxNode): Entry[] {
    return list.getChildren('Parameter').flatMap((parameter): Entry[] => {
      const type = this.read(parameter.lastChild!);
      const keys = parameter.getChildren('DefName').map((key) => this.name(key));
      if (keys.length === 0) return [{ ...this.place(parameter), key: type, type }];
      return keys.map((key) => ({ ...this.place(parameter), name: key.name, key, type }));
    });
  }

  private assignment(syntax: SyntaxNode): Node {
    const children = childrenOf(syntax).filter(({ name }) => name !== ',');
    const sign = children.findIndex(({ name }) => /^(:?=|UpdateOp)$/.test(name));
    if (sign < 0) return this.skim(syntax);
    const values = children.slice(sign + 1).map((value) => this.read(value));
    const targets = children.slice(0, sign).filter(({ name }) => name !== 'TypeName');
    targets.forEach((target, index) => {
      const name = this.source(target);
      let value = (syntax.name !== 'RangeClause' && values[index]) || this.unknown(target);
      if (children[sign]!.name === 'UpdateOp') value = this.extended(target, children.at(-1)!);
      if (target.name === 'DefName') this.bind(name, value);
      else if (target.name === 'VariableName') this.bind(name, value, this.scopeOf(name));
    });
    return this.unknown(syntax);
  }
}
