import type { Finding } from './finding.ts';
import { SEVERITIES } from './names.ts';

/** Repeats of one cause. Every view shows `first`, then the other places in brief. */
export interface FindingGroup {
  first: Finding;
  all: Finding[];
}

/** Most important first: by severity, then in the order found. */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  for (const finding of findings) {
    const key = `${finding.severity} ${finding.rule} ${finding.cause ?? ''}`;
    const group = groups.get(key);
    if (group) group.all.push(finding);
    else groups.set(key, { first: finding, all: [finding] });
  }
  const rank = ({ first }: FindingGroup): number => SEVERITIES.indexOf(first.severity);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
