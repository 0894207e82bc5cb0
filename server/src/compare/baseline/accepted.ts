import type { AcceptedFinding } from '../../formats/baseline.ts';
import type { Finding } from '../../formats/finding.ts';

/** Where a finding is, whatever the order of the catalog's entries and of the lists within them. */
export function placeOf({ pointer = '', cause }: Finding): string | undefined {
  return pointer.replace(/^\/tools\/\d+/, '').replace(/\/\d+(?=\/|$)/g, '/*') || cause;
}

export function keyOfAccepted({ rule, tool, at }: Pick<AcceptedFinding, 'rule' | 'tool' | 'at'>): string {
  return JSON.stringify([tool ?? '', rule, at ?? '']);
}

export function keyOfFinding(finding: Finding): string {
  return keyOfAccepted({ ...finding, at: placeOf(finding) });
}

/** Lowers the errors that a baseline accepts to warnings, each as often as it was accepted. */
export class AcceptedErrors {
  private readonly left = new Map<string, number>();

  constructor(accepted: readonly AcceptedFinding[] = []) {
    for (const each of accepted)
      if (each.severity === 'error') this.left.set(keyOfAccepted(each), each.count ?? 1);
  }

  lower(findings: Finding[]): Finding[] {
    if (this.left.size === 0) return findings;
    return findings.map((finding) => {
      if (finding.severity !== 'error') return finding;
      const key = keyOfFinding(finding);
      const left = this.left.get(key);
      if (!left) return finding;
      this.left.set(key, left - 1);
      return { ...finding, severity: 'warning', accepted: true };
    });
  }
}
