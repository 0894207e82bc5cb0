import type { Finding } from './finding.ts';
import { groupBy } from './lists.ts';
import { SEVERITIES } from './names.ts';

/** Repeats of one cause. Every view shows `first`, then the other places in brief. */
export interface FindingGroup {
  first: Finding;
  all: Finding[];
}

/** Most important first: by severity, then in the order found. */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const groups = groupBy(findings, ({ severity, rule, cause = '' }) => `${severity} ${rule} ${cause}`);
  const rank = ({ first }: FindingGroup): number => SEVERITIES.indexOf(first.severity);
  return [...groups.values()].map((all) => ({ first: all[0]!, all })).sort((a, b) => rank(a) - rank(b));
}
