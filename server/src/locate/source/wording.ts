// A string as source code builds it, and how that compares with the string that the server sent.
import { sum } from '../../formats/lists.ts';
import { lastName, sourceOf, type Call, type Node, type Text } from './model.ts';
import type { Values } from './values.ts';

/** Something that only running the code would tell, named by its expression. */
interface Hole {
  hole: string;
}

export interface Piece {
  value: string;
  /** Missing where no literal spells just this, such as the separator of a `join`. */
  literal?: Text;
}

export type Wording = (Piece | Hole)[];

const MAX_STEPS = 2000;
const TIDYING =
  /^(trim\w*|[lr]?strip|dedent|cleandoc|outdent|stripIndents?|oneLine|Doc|TrimSpace|str|String|string)$/;
const FORMAT_FIELDS: Record<string, RegExp> = {
  format: /\{[^{}]*\}/g,
  Sprintf: /%[-+# \d.]*[a-zA-Z]/g,
};

export const isHole = (piece: Piece | Hole): piece is Hole => 'hole' in piece;
export const squeeze = (text: string): string => text.replace(/\s+/g, '');

export function wordingOf(root: Node, values: Values): Wording {
  let steps = 0;
  const read = (reference: Node): Wording => {
    const node = values.resolve(reference);
    const unknown = [{ hole: sourceOf(reference) }];
    if (++steps > MAX_STEPS) return unknown;
    if (node.kind === 'text') return [{ value: node.value, literal: node }];
    if (node.kind === 'atom' && typeof node.value === 'number') return [{ value: String(node.value) }];
    if (node.kind === 'join') return node.parts.flatMap(read);
    if (node.kind === 'function' && node.returns.length === 1) return read(node.returns[0]!);
    return (node.kind === 'call' && readCall(node)) || unknown;
  };
  const readCall = ({ callee, args }: Call): Wording | undefined => {
    const name = lastName(callee);
    const receiver = callee.kind === 'member' ? callee.object : undefined;
    if (TIDYING.test(name)) {
      const subject = /^(trim|[lr]?strip$)/.test(name) ? receiver : args[0];
      return subject && read(subject);
    }
    if (Object.hasOwn(FORMAT_FIELDS, name)) {
      const template = name === 'format' ? receiver : args[0];
      return template && withFields(read(template), FORMAT_FIELDS[name]!);
    }
    if (name.toLowerCase() === 'join') {
      const operands = [receiver, ...args].flatMap((operand) => (operand ? [values.resolve(operand)] : []));
      const list = operands.find((operand) => operand.kind === 'list');
      const separator = operands.find((operand) => operand.kind === 'text')?.value ?? ',';
      return list?.items.flatMap((item, index) => [...(index ? [{ value: separator }] : []), ...read(item)]);
    }
    const func = values.resolve(callee);
    return func.kind === 'function' ? read(func) : undefined;
  };
  return read(root);
}

/** A format string's fields are holes. Its literal is not offered for editing, as `%` and `{` are special. */
export function withFields(wording: Wording, field: RegExp): Wording {
  let count = 0;
  return wording.flatMap((piece): Wording => {
    if (isHole(piece)) return [piece];
    const runs = piece.value.split(field);
    return runs.flatMap((value, index) => (index ? [{ hole: `field ${count++}` }, { value }] : [{ value }]));
  });
}

/** The string, if all of it is known. */
export function plainText(wording: Wording): string | undefined {
  return wording.some(isHole) ? undefined : wording.map((piece) => (piece as Piece).value).join('');
}

export function hasText(wording: Wording): boolean {
  return wording.some((piece) => !isHole(piece));
}

export function knownLength(wording: Wording): number {
  return sum(wording, (piece) => (isHole(piece) ? 0 : squeeze(piece.value).length));
}

/**
 * Where each piece starts in the served text, with white space left out of both, as frameworks trim and
 * dedent. Undefined if they disagree. The served text may have more at either end: wrappers add notes.
 */
export function align(wording: Wording, served: string): number[] | undefined {
  const target = squeeze(served);
  const starts: number[] = [];
  let position = 0;
  for (let index = 0; index < wording.length;) {
    if (isHole(wording[index]!)) {
      starts[index++] = position;
      continue;
    }
    const run: string[] = [];
    while (index + run.length < wording.length && !isHole(wording[index + run.length]!)) {
      run.push(squeeze((wording[index + run.length] as Piece).value));
    }
    const text = run.join('');
    const isLastAfterHole = index > 0 && index + run.length === wording.length;
    const found = isLastAfterHole ? target.lastIndexOf(text) : target.indexOf(text, position);
    if (found < position) return undefined;
    position = found;
    for (const piece of run) {
      starts[index++] = position;
      position += piece.length;
    }
  }
  return starts;
}

/** 2: the source says just what was served. 1: it says a telling part of it. 0: neither. */
export function agreement(wording: Wording, served: string): 0 | 1 | 2 {
  if (!align(wording, served)) return 0;
  const [known, whole] = [knownLength(wording), squeeze(served).length];
  if (known === whole) return whole > 0 || !wording.some(isHole) ? 2 : 0;
  return known >= 12 || known * 3 >= whole ? 1 : 0;
}
