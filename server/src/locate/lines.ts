import type { Location, TextEdit } from '../formats/finding.ts';

export interface Span {
  start: number;
  end: number;
}

/** How many characters at each end of a text are as they were in its last version. */
export interface Unchanged {
  head: number;
  tail: number;
}

const MOST_PIECES = 200;

function startsOfLines(text: string, offset: number): number[] {
  const starts = [];
  const lineBreak = /\r\n?|\n/g;
  while (lineBreak.test(text)) starts.push(offset + lineBreak.lastIndex);
  return starts;
}

/** Turns offsets in one text into locations and back. */
export class Lines {
  readonly length: number;
  /** An edited text stays in pieces until it is wanted whole, so that a keystroke copies no megabytes. */
  private pieces: readonly string[];
  private starts?: Uint32Array;

  constructor(
    readonly file: string,
    text: string | readonly string[],
  ) {
    this.pieces = typeof text === 'string' ? [text] : text;
    this.length = this.pieces.reduce((total, piece) => total + piece.length, 0);
  }

  get text(): string {
    if (this.pieces.length !== 1) this.pieces = [this.pieces.join('')];
    return this.pieces[0]!;
  }

  slice(start: number, end: number): string {
    return this.piecesOf(start, end).join('');
  }

  private piecesOf(start: number, end: number): string[] {
    const pieces = [];
    let at = 0;
    for (const piece of this.pieces) {
      if (at < end && at + piece.length > start) pieces.push(piece.slice(Math.max(start - at, 0), end - at));
      at += piece.length;
    }
    return pieces;
  }

  private get lineStarts(): Uint32Array {
    return (this.starts ??= Uint32Array.from([0].concat(startsOfLines(this.text, 0))));
  }

  /** The text's first line break. */
  get lineBreak(): string {
    const second = this.lineStarts[1] ?? 0;
    return this.slice(second - 2, second) === '\r\n' ? '\r\n' : '\n';
  }

  /** The text with one span replaced. Only the new part is searched for line breaks. */
  replace({ start, end }: Span, newText: string): Lines {
    const old = this.lineStarts;
    const pieces = [...this.piecesOf(0, start), newText, ...this.piecesOf(end, this.length)];
    const next = new Lines(this.file, pieces.length > MOST_PIECES ? pieces.join('') : pieces);
    const newEnd = start + newText.length;
    // One more character on each side, since an edit can split or join a CR LF.
    const from = Math.max(start - 1, 0);
    const near = startsOfLines(next.slice(from, newEnd + 1), from).filter((at) => at <= newEnd);
    const before = old.subarray(0, this.positionAt(from).line);
    const after = old.subarray(this.positionAt(end).line);
    const starts = (next.starts = new Uint32Array(before.length + near.length + after.length));
    starts.set(before);
    starts.set(near, before.length);
    const first = before.length + near.length;
    for (let index = 0; index < after.length; index++) starts[first + index] = after[index]! + newEnd - end;
    return next;
  }

  /** The blanks that open the line on which an offset lies. */
  indentAt(offset: number): string {
    const lineStart = offset - this.positionAt(offset).column + 1;
    return /^[ \t]*/.exec(this.text.slice(lineStart, offset))![0];
  }

  positionAt(offset: number): { line: number; column: number } {
    const starts = this.lineStarts;
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - starts[low]! + 1 };
  }

  offsetAt(line: number, column: number): number {
    return (this.lineStarts[line - 1] ?? this.length) + column - 1;
  }

  /** The line without its break. */
  lineText(line: number): string {
    return this.text.slice(this.offsetAt(line, 1), this.offsetAt(line + 1, 1)).replace(/\r?\n$|\r$/, '');
  }

  location({ start, end }: Span): Location {
    const { line, column } = this.positionAt(start);
    const last = this.positionAt(end);
    return { file: this.file, line, column, end_line: last.line, end_column: last.column };
  }

  span({ line, column, end_line, end_column }: Location): Span {
    return { start: this.offsetAt(line, column), end: this.offsetAt(end_line, end_column) };
  }

  edit(span: Span, newText: string, cursor?: number): TextEdit {
    const old_text = this.text.slice(span.start, span.end);
    return { location: this.location(span), old_text, new_text: newText, cursor };
  }
}
