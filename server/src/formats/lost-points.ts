import type { AnyReadiness } from './probe-report.ts';
import { listOf } from './words.ts';

const NAMED_TOOLS = 4;

/** Each reason once, with the tools that lost points for it. */
export function lostPoints({ checks }: AnyReadiness['areas'][number]): { label: string; hint: string }[] {
  const byReason = new Map<string, { tools: Set<string>; hint: string }>();
  for (const { reason, tool, hint } of checks) {
    if (!byReason.has(reason)) byReason.set(reason, { tools: new Set(), hint });
    if (tool !== undefined) byReason.get(reason)?.tools.add(tool);
  }
  return [...byReason].map(([reason, { tools, hint }]) => ({
    label: tools.size > 0 ? `${reason} (${listOf([...tools], NAMED_TOOLS)})` : reason,
    hint,
  }));
}

export function badgeColor(score: number): string {
  return score >= 80 ? 'brightgreen' : score >= 50 ? 'yellow' : 'red';
}
