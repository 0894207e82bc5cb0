import type { Case } from '../formats/case.ts';
import { RUN_REASONS, type RunReason } from '../formats/run-reasons.ts';
import type { TrialReport } from '../formats/run-report.ts';

/** A trial that never ran. Its outcome follows from the reason. */
export function unrunTrial(
  { case_id, category }: Case,
  { model, repeat }: { model: string; repeat: number },
  reason: RunReason,
  message: string,
): TrialReport {
  return { case_id, category, model, repeat, outcome: RUN_REASONS[reason], reason, message, violations: [] };
}
