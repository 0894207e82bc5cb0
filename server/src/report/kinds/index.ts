import type { BaselineReport } from '../../formats/baseline.ts';
import type { ClaimsReport } from '../../formats/claims.ts';
import type { DiffReport } from '../../formats/diff.ts';
import type { Finding, FindingsReport } from '../../formats/finding.ts';
import type { GateReport } from '../../formats/gate.ts';
import type { ImportReport } from '../../formats/import-report.ts';
import { FORMATS } from '../../formats/names.ts';
import type { ProbeReport } from '../../formats/probe-report.ts';
import type { RunReport } from '../../formats/run-report.ts';
import type { ImproveReport, TryReport } from '../../formats/try-report.ts';
import type { VerifyReport } from '../../formats/verification.ts';
import type { Kind } from '../kind.ts';

/** Every document that can be shown. A new one needs an entry below, and its shape in ../read.ts. */
export type Report =
  | FindingsReport
  | ProbeReport
  | RunReport
  | TryReport
  | ImproveReport
  | GateReport
  | DiffReport
  | BaselineReport
  | VerifyReport
  | ClaimsReport
  | ImportReport;

// Loaded on demand, so that a command pays only for its own.
export const KINDS: { [Each in Report as Each['format']]: () => Promise<{ kind: Kind<Each> }> } = {
  [FORMATS.findings]: () => import('./findings.ts'),
  [FORMATS.probe]: () => import('./probe.ts'),
  [FORMATS.run]: () => import('./run.ts'),
  [FORMATS.try]: () => import('./try.ts'),
  [FORMATS.improve]: () => import('./try.ts'),
  [FORMATS.gate]: () => import('./gate.ts'),
  [FORMATS.diff]: () => import('./diff.ts'),
  [FORMATS.baselineDiff]: () => import('./baseline.ts'),
  [FORMATS.verify]: () => import('./verify.ts'),
  [FORMATS.claims]: () => import('./claims.ts'),
  [FORMATS.import]: () => import('./import.ts'),
};

export async function kindOf({ format }: Report): Promise<Kind<Report>> {
  return (await KINDS[format]()).kind;
}

/** A comparison's findings are changes, and have another shape. */
export function findingsIn(report: Report): Finding[] {
  return 'findings' in report && report.format !== FORMATS.diff ? report.findings : [];
}
