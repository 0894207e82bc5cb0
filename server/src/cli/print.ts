import { START_FAILED } from '../formats/names.ts';
import { render, saveReports, type RenderOptions } from '../jobs/render.ts';
import { findingsIn, type Report } from '../report/kinds/index.ts';
import type { OutputOptions } from './options.ts';
import { colorsFor, printError, printResult } from './output.ts';

const WIDTH = { least: 60, piped: 110, most: 120 };

export function terminalStyle(): Pick<RenderOptions, 'colors' | 'width'> {
  const width = Math.min(WIDTH.most, Math.max(WIDTH.least, process.stdout.columns || WIDTH.piped));
  return { colors: colorsFor(process.stdout), width };
}

/** To stdout and to `--out`. The text shows `whole`, where the reports have lost their evidence. */
export async function printReports(
  reports: readonly Report[],
  options: OutputOptions & Omit<RenderOptions, 'root'>,
  whole: readonly Report[] = reports,
): Promise<void> {
  const { format, out } = options;
  const settings = { ...options, root: process.cwd() };
  const shown = format === 'text' ? whole : reports;
  printResult(await render(shown, format, { ...settings, ...terminalStyle() }));
  // What is shared may not quote the server, but whoever ran the command needs the cause.
  const failure = whole.flatMap(findingsIn).find(({ rule }) => rule === START_FAILED);
  if (failure && format !== 'text' && (format !== 'json' || shown !== whole)) printError(failure.message);
  if (out !== undefined) await saveReports(reports, out, settings);
}
