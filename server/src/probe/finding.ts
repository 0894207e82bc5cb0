import type { Finding } from '../formats/finding.ts';
import type { RuleInfo } from '../formats/rule.ts';

export type FindingDetails = Pick<Finding, 'message'> & Partial<Omit<Finding, 'rule' | 'code'>>;

export function findingOf(rule: RuleInfo, details: FindingDetails): Finding {
  const { severity = rule.severity, remedy = rule.remedy } = details;
  return { rule: rule.id, code: rule.code, ...details, severity, remedy };
}
