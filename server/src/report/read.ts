import type * as z from 'zod';
import { BaselineReport } from '../formats/baseline.ts';
import { ClaimsReport } from '../formats/claims.ts';
import { DiffReport } from '../formats/diff.ts';
import { FindingsReport } from '../formats/finding.ts';
import { GateReport } from '../formats/gate.ts';
import { ImportReport } from '../formats/import-report.ts';
import { FORMATS } from '../formats/names.ts';
import { ProbeReport } from '../formats/probe-report.ts';
import { RunReport } from '../formats/run-report.ts';
import { ImproveReport, TryReport } from '../formats/try-report.ts';
import { VerifyReport } from '../formats/verification.ts';
import { parseAs, parseStored } from '../locate/shape.ts';
import type { Report } from './kinds/index.ts';
import { MCPEVAL_FORMATS, readProbeReport } from './probe-read.ts';

const SHAPES: { [Each in Report as Each['format']]: z.ZodType<Each> } = {
  [FORMATS.findings]: FindingsReport,
  [FORMATS.probe]: ProbeReport,
  [FORMATS.run]: RunReport,
  [FORMATS.try]: TryReport,
  [FORMATS.improve]: ImproveReport,
  [FORMATS.gate]: GateReport,
  [FORMATS.diff]: DiffReport,
  [FORMATS.baselineDiff]: BaselineReport,
  [FORMATS.verify]: VerifyReport,
  [FORMATS.claims]: ClaimsReport,
  [FORMATS.import]: ImportReport,
};

/** Reads what any command printed as JSON, or one of mcpeval's probe reports. */
export function readReport(file: string, text: string): Report {
  const { format, value } = parseStored([...Object.keys(SHAPES), ...MCPEVAL_FORMATS], file, text);
  if (MCPEVAL_FORMATS.includes(format)) return readProbeReport(file, text);
  const shape: z.ZodType<Report> = SHAPES[format as Report['format']];
  // The second reading is for the place of the fault.
  return shape.safeParse(value).data ?? parseAs(shape, file, text);
}
