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

function startsOfLines(text: string, offset: number): number[] {
  const starts = [];
  const lineBreak = /\r\n?|\n/g;
  while (lineBreak.test(text)) starts.push(offset + lineBreak.lastIndex);
  return starts;
}

/** Turns offsets in one text into locations and back. */
export class Lines {
  private starts?: number[];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  private get lineStarts(): number[] {
    return (this.starts ??= [0].concat(startsOfLines(this.text, 0)));
  }

  /** The text's first line break. */
  get lineBreak(): string {
    const second = this.lineStarts[1];
    return second !== undefined && this.text[second - 2] === '\r' ? '\r\n' : '\n';
  }

  /** The text with one span replaced. Only the new part is searched for line breaks. */
  replace({ start, end }: Span, newText: string): Lines {
    const next = new Lines(this.file, this.text.slice(0, start) + newText + this.text.slice(end));
    const shift = newText.length - (end - start);
    // One more character on each side, since an edit can split or join a CR LF.
    const from = Math.max(start - 1, 0);
    const near = startsOfLines(next.text.slice(from, end + shift + 1), from).filter(
      (at) => at <= end + shift,
    );
    const before = this.lineStarts.slice(0, this.positionAt(from).line);
    const starts = before.concat(near, this.lineStarts.slice(this.positionAt(end).line));
    for (let index = before.length + near.length; index < starts.length; index++) starts[index]! += shift;
    next.starts = starts;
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
    return (this.lineStarts[line - 1] ?? this.text.length) + column - 1;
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
