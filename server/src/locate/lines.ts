import type { Location, TextEdit } from '../formats/finding.ts';

export interface Span {
  start: number;
  end: number;
}

/** Turns offsets in one text into locations and back. */
export class Lines {
  private starts?: number[];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  private get lineStarts(): number[] {
    if (!this.starts) {
      this.starts = [0];
      const lineBreak = /\r\n?|\n/g;
      while (lineBreak.test(this.text)) this.starts.push(lineBreak.lastIndex);
    }
    return this.starts;
  }

  positionAt(offset: number): { line: number; column: number } {
    const starts = this.lineStarts;
    let [low, high] = [0, starts.length - 1];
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
    const last = this.positionAt(end);
    return { file: this.file, ...this.positionAt(start), end_line: last.line, end_column: last.column };
  }

  span({ line, column, end_line, end_column }: Location): Span {
    return { start: this.offsetAt(line, column), end: this.offsetAt(end_line, end_column) };
  }

  edit(span: Span, newText: string, cursor?: number): TextEdit {
    const old_text = this.text.slice(span.start, span.end);
    return { location: this.location(span), old_text, new_text: newText, cursor };
  }
}
