import type { Position, Range } from 'vscode-languageserver';
import type { Location } from '../formats/finding.ts';
import type { Lines, Span } from '../locate/lines.ts';

export function toRange({ line, column, end_line, end_column }: Location): Range {
  return {
    start: { line: line - 1, character: column - 1 },
    end: { line: end_line - 1, character: end_column - 1 },
  };
}

export function rangeOf(lines: Lines, span: Span): Range {
  return toRange(lines.location(span));
}

/** A position past the end of its line means that end. */
export function offsetOf(lines: Lines, { line, character }: Position): number {
  const start = lines.offsetAt(line + 1, 1);
  let end = lines.offsetAt(line + 2, 1);
  while (end > start && '\r\n'.includes(lines.slice(end - 1, end))) end--;
  return Math.min(start + character, end);
}

export function spanOfRange(lines: Lines, { start, end }: Range): Span {
  const [from, to] = [offsetOf(lines, start), offsetOf(lines, end)];
  return { start: Math.min(from, to), end: Math.max(from, to) };
}
