import type { ImportReport, ToolUse } from '../formats/import-report.ts';
import {
  caveatsOf,
  COLUMNS,
  EXAMPLE_NAMES,
  headlineOf,
  legendOf,
  ownerOf,
  successorsText,
} from '../formats/import-words.ts';
import { groupBy } from '../formats/lists.ts';
import { clip, count } from '../formats/words.ts';
import { findingsText, type TextOptions } from './findings-text.ts';
import { printable } from './printable.ts';
import { summaryLine } from './summary-text.ts';
import { wrap } from './wrap.ts';

const SHOWN = { tools: 25, builtins: 5, examples: 5, files: 3 };
const NAME_WIDTH = 40;
const FINDING_LINES = 40;

/** What `import` prints. */
export function importText(report: ImportReport, options: TextOptions): string {
  const { colors, width, all } = options;
  const { tools, findings, suppressed } = report;
  const pick = (isBuiltin: boolean, most: number): ToolUse[] =>
    tools.filter(({ builtin = false }) => builtin === isBuiltin).slice(0, all ? Infinity : most);
  const shown = [...pick(false, SHOWN.tools), ...pick(true, SHOWN.builtins)];
  const more =
    shown.length < tools.length ? ` --all shows ${count(tools.length - shown.length, 'more tool')}.` : '';
  const legend = wrap(legendOf(shown) + more, width).map(colors.dim);
  const caveats = caveatsOf(report, all ? Infinity : SHOWN.files).flatMap((text) => wrap(text, width));
  const lines = [
    ...(shown.length > 0 ? [...table(shown, options), ...legend, ''] : []),
    ...findingsText(findings, options, FINDING_LINES),
    ...examplesText(tools, options),
    ...caveats.map(colors.yellow),
    headlineOf(report),
    ...(tools.length > 0 ? [summaryLine({ findings, suppressed, tools: tools.length }, options)] : []),
  ];
  return `${lines.join('\n')}\n`;
}

function table(tools: readonly ToolUse[], { colors, width }: TextOptions): string[] {
  const rows = [...groupBy(tools, ownerOf)].flatMap(([owner, own]) => [
    { isHeading: true, cells: [owner, ...COLUMNS.map(([title]) => title)], last: 'called instead' },
    ...own.map((use) => ({
      isHeading: false,
      cells: [`  ${use.name}`, ...COLUMNS.map(([, cell]) => cell(use))],
      last: successorsText(use.called_instead.slice(0, 2)),
    })),
  ]);
  for (const { cells } of rows) cells[0] = clip(printable(cells[0]!), NAME_WIDTH);
  const widths = rows[0]!.cells.map((_, column) =>
    rows.reduce((most, { cells }) => Math.max(most, cells[column]!.length), 0),
  );
  return rows.map(({ isHeading, cells, last }) => {
    const figures = cells
      .map((cell, column) => cell[column === 0 ? 'padEnd' : 'padStart'](widths[column]!))
      .join('  ');
    const line = `${figures}  ${clip(printable(last), Math.max(14, width - figures.length - 2))}`.trimEnd();
    return isHeading ? colors.bold(line) : line;
  });
}

/** The first example of each tool that had trouble. */
function examplesText(tools: readonly ToolUse[], { colors, all }: TextOptions): string[] {
  const lines = tools.flatMap(({ name, examples }) =>
    (all ? examples : examples.filter(({ kind }) => kind !== 'result').slice(0, 1)).map(
      ({ kind, trace, line }) => `  ${printable(trace)}:${line}  ${printable(name)}: ${EXAMPLE_NAMES[kind]}`,
    ),
  );
  return lines.length > 0
    ? [colors.bold('Example traces'), ...lines.slice(0, all ? Infinity : SHOWN.examples), '']
    : [];
}
