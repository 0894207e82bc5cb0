import type { Finding } from '../formats/finding.ts';
import type { RuleInfo } from '../formats/rule.ts';
import type { Reply } from '../mcp/frame.ts';

export type FindingDetails = Pick<Finding, 'message'> & Partial<Omit<Finding, 'rule' | 'code'>>;

export function findingOf(rule: RuleInfo, details: FindingDetails): Finding {
  const { severity = rule.severity, remedy = rule.remedy } = details;
  return { rule: rule.id, code: rule.code, ...details, severity, remedy };
}

/** Completes "The server …" without quoting it, so that a message can be shared where evidence cannot. */
export function answerOf(reply: Reply): string {
  if (reply.kind === 'lost') return reply.cause === 'cancelled' ? 'gave no reply' : reply.message;
  return reply.kind === 'result'
    ? 'answered with a result'
    : `answered with error ${reply.code ?? 'without a code'}`;
}
