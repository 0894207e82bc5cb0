import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { InputError } from '../formats/errors.ts';
import type { Location } from '../formats/finding.ts';
import type { Json, Path } from '../formats/json.ts';
import { exceedsDepth, tooDeep } from '../formats/limits.ts';
import { clip } from '../formats/words.ts';
import { Lines, type Span } from './lines.ts';

export interface SyntaxFault {
  message: string;
  span: Span;
}

/** A small JSON file with comments, such as a configuration, parsed as far as it goes. */
export class JsoncFile {
  readonly lines: Lines;
  private syntax?: { tree: Node | undefined; faults: SyntaxFault[] };
  private parsed?: Json;

  constructor(file: string, text: string) {
    this.lines = new Lines(file, text);
  }

  get tree(): Node | undefined {
    return this.readSyntax().tree;
  }

  get faults(): SyntaxFault[] {
    return this.readSyntax().faults;
  }

  get value(): Json | undefined {
    if (this.parsed !== undefined || !this.tree) return this.parsed;
    const value = this.withinDepth(getNodeValue(this.tree) as Json);
    // Through text, because the tree's objects have no prototype and those of JSON.parse do.
    return (this.parsed = JSON.parse(JSON.stringify(value)) as Json);
  }

  /** The value, or an error that names the first syntax fault. */
  strictValue(): Json {
    const { file, text } = this.lines;
    try {
      // Plain JSON needs no tree, which costs ten times as much.
      return this.withinDepth(JSON.parse(text) as Json);
    } catch (error) {
      if (error instanceof InputError) throw error;
    }
    if (text.trim() === '') throw new InputError(`${file} is empty.`);
    const [fault] = this.faults;
    if (fault) throw this.errorAt(this.lines.location(fault.span), withLikelyCause(fault, text).message);
    return this.value as Json;
  }

  locate(path: Path, anchor?: 'key'): Location {
    return this.lines.location(this.tree ? spanAt(this.tree, path, anchor) : { start: 0, end: 0 });
  }

  errorAt({ file, line, column }: Location, message: string): InputError {
    return new InputError(`${file}:${line}:${column}: ${message}`);
  }

  private readSyntax(): { tree: Node | undefined; faults: SyntaxFault[] } {
    if (this.syntax) return this.syntax;
    const { file, text } = this.lines;
    const errors: ParseError[] = [];
    try {
      const tree = parseTree(text, errors, { allowTrailingComma: true });
      return (this.syntax = { tree, faults: errors.map((error) => describeSyntaxError(error, text)) });
    } catch (error) {
      throw error instanceof RangeError ? tooDeep(file) : error;
    }
  }

  private withinDepth(value: Json): Json {
    if (exceedsDepth(value)) throw tooDeep(this.lines.file);
    return value;
  }
}

/** `text` is the whole file, and the fault's span is in it. */
export function withLikelyCause({ message, span }: SyntaxFault, text: string): SyntaxFault {
  if (text.startsWith('<<<<<<<', span.start))
    return { message: "A merge conflict is left here. Resolve it, or take one side's file.", span };
  const isCutOff = / expected| end of /.test(message) && text.slice(span.end).trim() === '';
  return { message: isCutOff ? `${message} Is the file cut off?` : message, span };
}

function describeSyntaxError({ error, offset, length }: ParseError, text: string): SyntaxFault {
  const words = printParseErrorCode(error).replace(/\B[A-Z]/g, (letter) => ` ${letter}`);
  const symbol =
    words === 'Invalid Symbol' ? ` ${JSON.stringify(clip(text.slice(offset, offset + length), 20))}` : '';
  return {
    message: `Not valid JSON: ${words.toLowerCase()}${symbol}.`,
    span: { start: offset, end: offset + length },
  };
}

const membersByKey = new WeakMap<Node, Map<unknown, Node | undefined>>();

/** Of repeated keys the last counts, as it does for every JSON parser. */
export function childNode(node: Node, step: string | number): Node | undefined {
  if (node.type === 'array') return node.children?.[Number(step)];
  if (node.type !== 'object') return undefined;
  let members = membersByKey.get(node);
  if (!members) {
    members = new Map(node.children?.map(({ children = [] }) => [children[0]?.value, children[1]]));
    membersByKey.set(node, members);
  }
  return members.get(String(step));
}

/** The node that a path leads to, or else the last one on the way, with the steps that were left. */
export function nearestNode(root: Node, path: Path): { node: Node; missing: Path } {
  let node = root;
  for (const [index, step] of path.entries()) {
    const child = childNode(node, step);
    if (!child) return { node, missing: path.slice(index) };
    node = child;
  }
  return { node, missing: [] };
}

export function isContainer(node: Node): boolean {
  return node.type === 'object' || node.type === 'array';
}

export function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

/**
 * What to underline for a path: a plain value itself, but only the key or opening bracket of an object
 * or array. A missing member is shown on its nearest parent.
 */
export function spanAt(root: Node, path: Path, anchor?: 'key'): Span {
  const { node, missing } = nearestNode(root, path);
  const key = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  if (key && (isContainer(node) || anchor === 'key' || missing.length > 0)) return spanOf(key);
  return isContainer(node) ? { start: node.offset, end: node.offset + 1 } : spanOf(node);
}
