import type { ProbeReport } from '../formats/probe-report.ts';
import { probeMarkdown } from '../report/probe-markdown.ts';
import { probeText } from '../report/probe-text.ts';
import type { OutputOptions } from './options.ts';
import { printJson, printText } from './output.ts';
import { textOptions } from './print-findings.ts';

export async function printProbeReport(report: ProbeReport, options: OutputOptions): Promise<void> {
  if (options.format === 'json') printJson(report);
  else if (options.format === 'markdown') printText(probeMarkdown(report));
  else printText(probeText(report, await textOptions(report.findings, options)));
}
