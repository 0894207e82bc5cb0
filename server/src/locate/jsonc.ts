import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { InputError } from '../formats/errors.ts';
import type { Location } from '../formats/finding.ts';
import type { Json, Path } from '../formats/json.ts';
import { tooDeep } from '../formats/limits.ts';
import { Lines, type Span } from './lines.ts';

export interface SyntaxFault {
  message: string;
  span: Span;
}

/** A small JSON file with comments, such as a configuration, parsed as far as it goes. */
export class JsoncFile {
  readonly lines: Lines;
  readonly tree: Node | undefined;
  readonly value: Json | undefined;
  readonly faults: SyntaxFault[];

  constructor(file: string, text: string) {
    this.lines = new Lines(file, text);
    const errors: ParseError[] = [];
    try {
      this.tree = parseTree(text, errors, { allowTrailingComma: true });
      this.value = this.tree && (getNodeValue(this.tree) as Json);
    } catch (error) {
      throw error instanceof RangeError ? tooDeep(file) : error;
    }
    this.faults = errors.map(describeSyntaxError);
  }

  /** The value, or an error that names the first syntax fault. */
  strictValue(): Json {
    const [fault] = this.faults;
    if (this.lines.text.trim() === '') throw new InputError(`${this.lines.file} is empty.`);
    if (fault) throw this.errorAt(this.lines.location(fault.span), fault.message);
    return this.value as Json;
  }

  locate(path: Path, anchor?: 'key'): Location {
    return this.lines.location(this.tree ? spanAt(this.tree, path, anchor) : { start: 0, end: 0 });
  }

  errorAt({ file, line, column }: Location, message: string): InputError {
    return new InputError(`${file}:${line}:${column}: ${message}`);
  }
}

export function describeSyntaxError({ error, offset, length }: ParseError): SyntaxFault {
  const words = printParseErrorCode(error).replace(/\B[A-Z]/g, (letter) => ` ${letter}`);
  return {
    message: `Not valid JSON: ${words.toLowerCase()}.`,
    span: { start: offset, end: offset + length },
  };
}

/** Of repeated keys the last counts, as it does for every JSON parser. */
export function childNode(node: Node, step: string | number): Node | undefined {
  if (node.type === 'array') return node.children?.[Number(step)];
  if (node.type !== 'object') return undefined;
  return node.children?.findLast(({ children }) => children?.[0]?.value === String(step))?.children?.[1];
}

/**
 * What to underline for a path: a plain value itself, but only the key or opening bracket of an object
 * or array. A missing member is shown on its nearest parent.
 */
export function spanAt(root: Node, path: Path, anchor?: 'key'): Span {
  let node = root;
  let found = true;
  for (const step of path) {
    const child = childNode(node, step);
    if (!child) {
      found = false;
      break;
    }
    node = child;
  }
  const isContainer = node.type === 'object' || node.type === 'array';
  const key = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  const shown = key && (isContainer || anchor === 'key' || !found) ? key : node;
  return { start: shown.offset, end: shown.offset + (shown === node && isContainer ? 1 : shown.length) };
}
