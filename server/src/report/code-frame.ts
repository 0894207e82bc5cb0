import type { Colors } from 'picocolors/types.js';
import type { Location } from '../formats/finding.ts';
import type { Lines } from '../locate/lines.ts';
import { printable } from './printable.ts';

const LEAD_IN = 24;

/** The line and its underline, cut to `width` around the place: a minified file is one long line. */
export function codeFrame(
  lines: Lines,
  location: Location,
  width: number,
  colors: Colors,
  mark: (text: string) => string,
): string[] {
  const gutter = String(location.line);
  const room = width - gutter.length - 3;
  const text = lines.lineText(location.line);
  const start = location.column - 1;
  const end = location.end_line === location.line ? location.end_column - 1 : text.length;

  const lead = text.slice(Math.max(0, start - room), start).trimStart();
  const before = printable(
    lead.length + (end - start) > room && lead.length > LEAD_IN ? `…${lead.slice(-LEAD_IN)}` : lead,
  );
  const marked = printable(text.slice(start, Math.min(end, start + room)));
  const whole = before + marked + printable(text.slice(end, end + room)).trimEnd();
  const shown = whole.length > room ? `${whole.slice(0, room - 1)}…` : whole;
  const underline = '^'.repeat(Math.max(1, Math.min(marked.length, room - before.length)));
  return [
    `${colors.dim(`${gutter} │`)} ${shown}`,
    `${colors.dim(`${' '.repeat(gutter.length)} │`)} ${' '.repeat(before.length)}${mark(underline)}`,
  ];
}
