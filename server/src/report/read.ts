import type * as z from 'zod';
import { BaselineReport } from '../formats/baseline.ts';
import { ClaimsReport } from '../formats/claims.ts';
import { DiffReport } from '../formats/diff.ts';
import { InputError } from '../formats/errors.ts';
import { FindingsReport } from '../formats/finding.ts';
import { GateReport } from '../formats/gate.ts';
import { ImportReport } from '../formats/import-report.ts';
import { member } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import { ProbeReport } from '../formats/probe-report.ts';
import { RunReport } from '../formats/run-report.ts';
import { ImproveReport, TryReport } from '../formats/try-report.ts';
import { VerifyReport } from '../formats/verification.ts';
import { clip } from '../formats/words.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import { parseAs } from '../locate/shape.ts';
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
  const value = new JsoncFile(file, text).strictValue();
  const format = member(value, 'format') ?? member(value, 'schema');
  if (MCPEVAL_FORMATS.some((known) => known === format)) return readProbeReport(file, text);
  const [, shape] = Object.entries<z.ZodType<Report>>(SHAPES).find(([known]) => known === format) ?? [];
  // The second reading is for the place of the fault.
  if (shape) return shape.safeParse(value).data ?? parseAs(shape, file, text);
  const found = typeof format === 'string' ? `has the format "${clip(format, 80)}"` : 'names no format';
  const known = [...Object.keys(SHAPES), ...MCPEVAL_FORMATS];
  throw new InputError(`${file} ${found}. This version reads ${known.join(', ')}.`);
}
