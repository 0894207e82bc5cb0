import { causeOf } from '../../formats/blame.ts';
import type { Finding } from '../../formats/finding.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';
import { TRIAGE_RULES } from '../../judge/rules/index.ts';
import { triageFindings } from '../../judge/triage.ts';

export function inPlaceOrder(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(({ location: a }, { location: b }) => {
    if (a?.file !== b?.file) return (a?.file ?? '') < (b?.file ?? '') ? -1 : 1;
    return a && b ? a.line - b.line || a.column - b.column : 0;
  });
}

/**
 * Triage is done again over all `trials`, which gives the counts and the order. Each finding keeps the place,
 * level and patches that it got in the shard of its first trial, and stays out if that shard suppressed it.
 */
export function mergeFindings(shards: readonly RunReport[], trials: readonly TrialReport[]): Finding[] {
  const keyOf = (rule: string, cause = ''): string => `${rule} ${cause}`;
  const triageRules = new Set(TRIAGE_RULES.map(({ id }) => id));
  const placedBy = new Map<TrialReport, Map<string, Finding>>();
  const ofServer = new Map<string, Finding>();
  const ofCases: Finding[] = [];
  for (const { findings, shard, trials: own } of shards) {
    const placed = new Map<string, Finding>();
    findings.forEach((finding, at) => {
      if (at >= findings.length - shard!.case_findings) ofCases.push(finding);
      else if (triageRules.has(finding.rule)) placed.set(keyOf(finding.rule, finding.cause), finding);
      else ofServer.set(JSON.stringify(finding), finding);
    });
    for (const trial of own) placedBy.set(trial, placed);
  }
  const firstTrials = new Map(
    trials
      .toReversed()
      .flatMap((trial) => (trial.blame ? [[keyOf(trial.blame.rule, causeOf(trial.blame)), trial]] : [])),
  );
  const triaged = triageFindings(trials).flatMap(({ rule, cause, message }) => {
    const key = keyOf(rule, cause);
    const placed = placedBy.get(firstTrials.get(key)!)!.get(key);
    return placed ? { ...placed, message } : [];
  });
  return [...ofServer.values(), ...triaged, ...inPlaceOrder(ofCases)];
}
