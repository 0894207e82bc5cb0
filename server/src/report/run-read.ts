import { InputError } from '../formats/errors.ts';
import { FORMATS } from '../formats/names.ts';
import { RunReport } from '../formats/run-report.ts';
import { clip } from '../formats/words.ts';

/** A saved run, or an input error that names the fault. */
export function readRunReport(name: string, text: string): RunReport {
  let report: Partial<RunReport> | null;
  try {
    report = JSON.parse(text.replace(/^\uFEFF/, '')) as RunReport;
  } catch {
    throw new InputError(`${name} is damaged: it is not JSON.`);
  }
  if (report?.format !== FORMATS.run) {
    const format =
      report?.format === undefined ? 'no format' : `the format ${clip(String(report.format), 80)}`;
    throw new InputError(`${name} has ${format}. This version of MCP Assay reads ${FORMATS.run}.`);
  }
  const [issue] = RunReport.safeParse(report).error?.issues ?? [];
  if (issue) throw new InputError(`${name} is damaged at /${issue.path.join('/')}: ${issue.message}.`);
  return report as RunReport;
}
