// Changes a served string by editing the literals that it is built from.
import type { TextEdit } from '../../formats/finding.ts';
import { difference } from './difference.ts';
import { encode, marginOf, spansLines } from './literals.ts';
import { contains, sourceOf, type Module, type Node, type Text } from './model.ts';
import { align, isHole, squeeze, type Piece, type Wording } from './wording.ts';

export interface Rewrite {
  edits: TextEdit[];
  literals: Text[];
}

interface Splice {
  from: number;
  to: number;
  insert: string;
}

export function lineBreakOf({ source }: Module): string {
  return /\r?\n/.exec(source.text)?.[0] ?? '\n';
}

export function indentAt({ source, lines }: Module, offset: number): string {
  return /^[ \t]*/.exec(source.text.slice(offset - lines.positionAt(offset).column + 1, offset))![0];
}

/** The offset of the character that is `count` visible ones into the text, or the text's end. */
function offsetOfVisible(text: string, count: number): number {
  let seen = 0;
  for (let offset = 0; offset < text.length; offset++) {
    if (/\S/.test(text[offset]!) && seen++ === count) return offset;
  }
  return text.length;
}

/** Undefined where the change reaches into something that is computed, or that cannot hold the new text. */
export function rewrite(
  expression: Node,
  wording: Wording,
  served: string,
  wanted: string,
): Rewrite | undefined {
  const starts = align(wording, served);
  if (!starts) return undefined;
  for (let first = 0; first < wording.length; first++) {
    const holeAt = wording.findIndex((piece, index) => index >= first && isHole(piece));
    const run = wording.slice(first, holeAt < 0 ? undefined : holeAt) as Piece[];
    const splice = run.length > 0 ? spliceIn(run, starts[first]!, served, wanted) : undefined;
    if (splice) return distribute(expression, run, splice, wording.length > 1);
    first += run.length;
  }
  return undefined;
}

/** The change as one to a run of known pieces, which starts `skipped` visible characters into `served`. */
function spliceIn(run: Piece[], skipped: number, served: string, wanted: string): Splice | undefined {
  const text = run.map(({ value }) => value).join('');
  const lead = text.length - text.trimStart().length;
  const { start, oldEnd, newEnd } = difference(served, wanted);
  const base = offsetOfVisible(served, skipped) - lead;
  const margin = marginFor(run, text, served);
  if (base >= 0 && served.startsWith(text, base)) {
    if (start < base || oldEnd > base + text.length) return undefined;
    return { from: start - base, to: oldEnd - base, insert: indented(wanted.slice(start, newEnd), margin) };
  }
  // White space differs, so the change is widened to the visible characters on either side.
  const before = served.slice(0, start).trimEnd();
  const after = served.slice(oldEnd).trimStart();
  const [left, right] = [before, served.slice(0, oldEnd)].map((part) => squeeze(part).length - skipped) as [
    number,
    number,
  ];
  const visible = squeeze(text).length;
  if (left < 0 || right > visible || (left === 0 && before) || (right === visible && after)) return undefined;
  const from = left > 0 ? offsetOfVisible(text, left - 1) + 1 : lead;
  const to = right < visible ? offsetOfVisible(text, right) : Math.max(from, text.trimEnd().length);
  return { from, to, insert: indented(wanted.slice(before.length, wanted.length - after.length), margin) };
}

function indented(text: string, margin: string): string {
  return text.replace(/\n(?!\n)/g, `\n${margin}`);
}

/** The indentation that is taken off each line before it is served. */
function marginFor(run: Piece[], text: string, served: string): string {
  const literal = run[0]!.literal;
  const isPython = literal?.module.language === 'python';
  if (isPython && literal.isStretch && !literal.quoting.prefix?.match(/f/i) && !text.includes('\n')) {
    const isParameterLine = literal.start === literal.body.start;
    return indentAt(literal.module, literal.start) + (isParameterLine ? '    ' : '');
  }
  if (served.includes(text)) return '';
  if (/\n\s*\S/.test(served.trim())) return marginOf(text).slice(marginOf(served).length);
  return isPython ? marginOf(text) : '';
}

function distribute(
  expression: Node,
  run: Piece[],
  { from, to, insert }: Splice,
  isBuilt: boolean,
): Rewrite | undefined {
  let end = 0;
  const pieces = run.map((piece) => ({ ...piece, start: end, end: (end += piece.value.length) }));
  const isOwn = ({ literal }: Piece): boolean => !!literal && contains(expression, literal);
  let touched = pieces.filter((piece) => piece.start < to && piece.end > from);
  if (from === to) {
    const around = pieces.filter((piece) => piece.start <= from && from <= piece.end && piece.literal);
    touched = [around.find(isOwn) ?? around[0] ?? []].flat();
  }
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first?.literal || !last?.literal) return undefined;
  // A constant inside a text may be a setting that code relies on, unless it is prose.
  const isProse = touched.length === 1 && /\S\s+\S/.test(first.value);
  if (isBuilt && !isProse && touched.some((piece) => piece.literal && !isOwn(piece))) return undefined;

  const head = first.value.slice(0, from - first.start) + insert;
  const tail = last.value.slice(to - last.start);
  const literals = touched.flatMap(({ literal }) => literal ?? []);
  const edits = areAdjacent(literals)
    ? [replaced(first.literal, head + tail, head, last.literal)]
    : touched.map((piece) => {
        const value = piece === first ? head : piece === last ? tail : '';
        return piece.literal && replaced(piece.literal, value, value);
      });
  return edits.every((edit) => edit !== undefined) ? { edits, literals } : undefined;
}

function areAdjacent(literals: Text[]): boolean {
  return literals.slice(1).every((literal, index) => {
    const previous = literals[index]!;
    const isNext = previous.module === literal.module && previous.end <= literal.start;
    const gap = sourceOf({ module: literal.module, start: previous.end, end: literal.start });
    return isNext && !previous.isStretch && !literal.isStretch && /^[\s+,]*$/.test(gap);
  });
}

/** Gives `literal` a new value, taking the place of all up to `last`. The cursor goes after `head`. */
function replaced(literal: Text, value: string, head: string, last: Text = literal): TextEdit | undefined {
  const { module, body, isStretch } = literal;
  const { language } = module;
  // Lines at the file's left edge would break up the look of the block that they stand in.
  const losesMargin = marginOf(literal.value) !== '' && /\n\S/.test(value) && !/\n\S/.test(literal.value);
  if (language === 'python' && losesMargin) return undefined;
  const written = sourceOf({ module, ...body });
  const keepsLines =
    spansLines(literal.quoting) && (language !== 'python' || isStretch || /[\r\n]/.test(written));
  const lineBreak = keepsLines ? lineBreakOf(module) : undefined;
  let { quoting } = literal;
  let text = encode(value, language, quoting, lineBreak);
  if (text === undefined && !isStretch) {
    // A raw string cannot hold everything, but a plain one can.
    quoting =
      language === 'go'
        ? { quote: '"' }
        : { quote: quoting.quote, prefix: quoting.prefix?.replace(/r/i, '') };
    text = encode(value, language, quoting, spansLines(quoting) ? lineBreak : undefined);
  }
  if (text === undefined) return undefined;
  const cursor = Math.min(
    text.length,
    encode(head, language, quoting, spansLines(quoting) ? lineBreak : undefined)?.length ?? Infinity,
  );
  if (isStretch) return module.lines.edit(body, text, cursor);
  const continuation = quoting.raw || literal.quoting.raw ? '' : (/^\\\r?\n/.exec(written)?.[0] ?? '');
  const opening = (quoting.prefix ?? '') + quoting.quote + continuation;
  return module.lines.edit(
    { start: literal.start, end: last.end },
    opening + text + quoting.quote,
    opening.length + cursor,
  );
}
