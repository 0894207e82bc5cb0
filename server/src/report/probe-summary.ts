// What the text and the Markdown of a probe report both say.
import { remedyFor } from '../formats/probe-reasons.ts';
import type { AnyReadiness, CaseResult, ProbeReport } from '../formats/probe-report.ts';
import type { ReadinessGate } from '../formats/readiness.ts';
import { count } from '../formats/words.ts';

export type CaseStatus = 'passed' | 'not exercised' | 'failed' | 'errored';

export function statusOf({ passed, errored, not_exercised }: CaseResult): CaseStatus {
  if (passed) return not_exercised ? 'not exercised' : 'passed';
  return errored ? 'errored' : 'failed';
}

/** A report that was read from mcpeval's has labels and bounds, but no messages. */
export function explanationOf({ message, not_exercised, detail, reason = '' }: CaseResult): string {
  const bound =
    detail && `"${detail.bound}" is ${detail.limit}${detail.observed ? `; seen: ${detail.observed}` : ''}.`;
  return message ?? not_exercised ?? [bound, remedyFor(reason)].filter(Boolean).join(' ');
}

export function casesLine({ cases }: ProbeReport): string {
  const amount = (status: CaseStatus): number => cases.filter((each) => statusOf(each) === status).length;
  const passed = `${amount('passed') + amount('not exercised')} of ${cases.length} ${cases.length === 1 ? 'case' : 'cases'} passed`;
  const others = (['not exercised', 'failed', 'errored'] as const).filter((status) => amount(status) > 0);
  return `${passed}${others.length > 0 ? ` (${others.map((status) => `${amount(status)} ${status}`).join(', ')})` : ''}.`;
}

export function readinessLine({
  score,
  score_without_latency = score,
  not_measured = 0,
  standard,
}: AnyReadiness): string {
  const asides = [
    standard,
    ...(score_without_latency === score ? [] : [`${score_without_latency} without latency`]),
    ...(not_measured > 0 ? [`${count(not_measured, 'point')} not measured`] : []),
  ];
  return `Readiness ${score}/100 (${asides.join('; ')})`;
}

export function floorLines(gate: ReadinessGate | undefined): { passed: boolean; text: string }[] {
  const aside = gate?.exclude_latency ? ' without latency' : '';
  return (gate?.floors ?? []).map(({ subject, observed, floor, passed }) => ({
    passed,
    text: `Floor ${passed ? 'met' : 'missed'}: ${subject} is ${observed}${aside}, and must be at least ${floor}.`,
  }));
}
