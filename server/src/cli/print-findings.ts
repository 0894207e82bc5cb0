import type { Finding, FindingsReport } from '../formats/finding.ts';
import { Lines } from '../locate/lines.ts';
import type { TextOptions } from '../report/findings-text.ts';
import { reportText } from '../report/summary-text.ts';
import { readText } from '../workspace/files.ts';
import type { OutputOptions } from './options.ts';
import { colorsFor, printText } from './output.ts';

const WIDTH = { least: 60, piped: 110, most: 120 };

export async function textOptions(
  findings: readonly Finding[],
  { all = false }: OutputOptions,
): Promise<TextOptions> {
  const files = new Set(findings.flatMap(({ location }) => location?.file ?? []));
  const sources = new Map<string, Lines>();
  for (const file of files) {
    // A file that cannot be read any more costs only its code frames.
    const text = await readText(file).catch(() => undefined);
    if (text !== undefined) sources.set(file, new Lines(file, text));
  }
  const width = Math.min(WIDTH.most, Math.max(WIDTH.least, process.stdout.columns || WIDTH.piped));
  return { colors: colorsFor(process.stdout), width, all, sourceOf: (file) => sources.get(file) };
}

export async function printFindings(report: FindingsReport, options: OutputOptions): Promise<void> {
  printText(reportText(report, await textOptions(report.findings, options)));
}
