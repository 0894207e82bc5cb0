import type { Finding } from '../../formats/finding.ts';
import type { LostCheck } from '../../formats/readiness.ts';
import { PROBE_RULES } from '../rules/index.ts';

/** One thing that an area is the mean of. Shares run from 0 to 1. */
export interface Entry {
  share: number;
  /** Where it differs. */
  shareWithoutLatency?: number;
  /** Counts this many times. 1 if left out. */
  weight?: number;
  /** Their ids lack the name of the area. */
  lost: LostCheck[];
}

export const PASSED: Entry = { share: 1, lost: [] };

export function notMeasured(id: string, reason: string, hint: string, tool?: string): Entry {
  return { share: 0, lost: [{ id, tool, status: 'not-measured', reason, hint }] };
}

/** Passed unless one of these is an error or a warning. A rule's remedy is fixed; a finding's words are not. */
export function judged(id: string, findings: readonly Finding[], tool?: string): Entry {
  const grave = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule));
  const rules = PROBE_RULES.filter((rule) => grave.has(rule.id));
  const lost = rules.map(({ id: reason, remedy }): LostCheck => ({
    id,
    tool,
    status: 'failed',
    reason,
    hint: remedy,
  }));
  return { share: lost.length > 0 ? 0 : 1, lost };
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
