import type { Colors } from 'picocolors/types.js';
import { printable } from './printable.ts';

export interface Table {
  title: string;
  heads: string[];
  rows: string[][];
}

export function textTable({ title, heads, rows }: Table, colors: Colors): string {
  const cells = [heads, ...rows].map((row) => row.map(printable));
  const widths = heads.map((_, at) => Math.max(...cells.map((row) => row[at]!.length)));
  const [head, ...body] = cells.map((row) =>
    `  ${row.map((cell, at) => cell.padEnd(widths[at]!)).join('  ')}`.trimEnd(),
  );
  return [colors.bold(title), colors.dim(head), ...body].join('\n');
}
