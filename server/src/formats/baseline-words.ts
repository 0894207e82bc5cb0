// What the reports and the editor's review list say alike.
import type { BaselineChange, BaselineCounts, BaselineReport, Unmeasured } from './baseline.ts';
import { count, listOf } from './words.ts';

export const HEADINGS: Record<BaselineChange['verdict'], string> = {
  regressed: 'Regressed',
  changed: 'Changed',
  removed: 'Removed',
  added: 'Added',
  fixed: 'Fixed',
};

export function countsInWords({ tools, claims, probes, findings }: BaselineCounts): string {
  const part = (total: number, noun: string, apart: Record<string, number>): string[] => {
    const named = Object.entries(apart).flatMap(([word, amount]) => (amount > 0 ? `${amount} ${word}` : []));
    return total > 0 ? [count(total, noun) + (named.length > 0 ? ` (${named.join(', ')})` : '')] : [];
  };
  const { holds, fails, not_evaluated } = claims;
  return listOf([
    count(tools, 'tool'),
    ...part(holds + fails + not_evaluated, 'claim', { failing: fails, 'not evaluated': not_evaluated }),
    ...part(probes.passed + probes.failed, 'probe', { failing: probes.failed }),
    ...part(findings.error, 'known error', {}),
    ...part(findings.warning, 'known warning', {}),
  ]);
}

export function remarksOf({ reworded, notes }: BaselineReport): string[] {
  const prose = `Reworded, which is no change of contract: ${listOf(reworded, 6)}.`;
  return [...(reworded.length > 0 ? [prose] : []), ...notes];
}

/** One stale catalog makes every cassette stale, for the same reason. */
export function gapsOf(
  { unmeasured }: BaselineReport,
  all = false,
): [what: string, reason: string, message: string][] {
  const groups = new Map<string, Unmeasured[]>();
  for (const gap of unmeasured) {
    const key = `${gap.reason} ${gap.message}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(gap);
  }
  return [...groups.values()].map((gaps) => [
    listOf(
      gaps.map(({ subject }) => subject),
      all ? Infinity : 3,
    ),
    gaps[0]!.reason,
    gaps[0]!.message,
  ]);
}

export function kindOf({ kind, impact }: BaselineChange): string {
  return impact === 'breaking' || impact === 'review' ? `${kind} (${impact})` : kind;
}

/** Spaces and punctuation alone are a blank. */
export function isReason(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
