import { FORMATS } from '../formats/names.ts';
import { RunReport } from '../formats/run-report.ts';
import { parseAs, parseStored } from '../locate/shape.ts';

/** A saved run, or an input error that names the fault. */
export function readRunReport(name: string, text: string): RunReport {
  const { value } = parseStored([FORMATS.run], name, text);
  // Not zod's copy, which would lose an argument that is called __proto__.
  return RunReport.safeParse(value).success ? (value as RunReport) : parseAs(RunReport, name, text);
}
