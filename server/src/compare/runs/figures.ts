import { groupBy, sum } from '../../formats/lists.ts';
import type { CallComparison, LinedUp, RunsDiff } from '../../formats/run-diff.ts';
import { RATE_NAMES } from '../../formats/run-reasons.ts';
import { Metrics, type RunReport, type TrialReport } from '../../formats/run-report.ts';
import { rounded, tallyOf } from '../../judge/tally.ts';

const MOST_CASES = 30;

export interface Row {
  case_id: string;
  model: string;
  old: TrialReport[];
  next: TrialReport[];
}

export const callsOf = ({ metrics }: TrialReport): number => metrics?.tool_call_count ?? 0;

/** `rows` hold measured trials on both sides. */
export function figuresOf(rows: readonly Row[]): Pick<RunsDiff, 'calls' | 'rates' | 'metrics' | 'triage'> {
  // As many repeats on each side, or a case that was repeated more would weigh more in one of them.
  const sides = (['old', 'next'] as const).map((side) =>
    rows.flatMap((row) => row[side].slice(0, Math.min(row.old.length, row.next.length))),
  );
  const rates = sides.map((trials) => tallyOf(trials).rates);
  const blamed = sides.map((trials) =>
    groupBy(
      trials.flatMap(({ blame }) => blame ?? []),
      ({ rule }) => rule,
    ),
  );
  const rules = [...new Set(blamed.flatMap((byRule) => [...byRule.keys()]))].sort();
  return {
    calls: compareCalls(rows.filter(({ model }) => model !== 'fixed')),
    rates: lineUp(RATE_NAMES, rates, (own, name) => own[name] ?? null),
    metrics: lineUp(Metrics.keyof().options, sides, meanOf),
    triage: lineUp(rules, blamed, (byRule, rule) => ({ n: byRule.get(rule)?.length ?? 0 })),
  };
}

export function catalogFigures(before: RunReport, after: RunReport): LinedUp[] {
  const readers: Record<string, (report: RunReport) => number | undefined> = {
    catalog_tokens: ({ environment }) => environment.catalog_tokens,
    high_risk_routes: ({ risky_routes }) => risky_routes?.high_risk,
    high_risk_declared: ({ risky_routes }) => risky_routes?.declared,
    high_risk_exercised: ({ risky_routes }) => risky_routes?.exercised,
  };
  return lineUp(Object.keys(readers), [before, after], (report, name) => {
    const n = readers[name]!(report);
    return n === undefined ? null : { n };
  });
}

function lineUp<Name extends string, Side>(
  names: readonly Name[],
  [old, next]: readonly Side[],
  read: (side: Side, name: Name) => LinedUp['baseline'],
): LinedUp[] {
  return names
    .map((name) => ({ name, baseline: read(old!, name), current: read(next!, name) }))
    .filter(({ baseline, current }) => baseline ?? current);
}

function meanOf(trials: readonly TrialReport[], name: keyof Metrics): LinedUp['baseline'] {
  const known = trials.flatMap(({ metrics }) => metrics?.[name] ?? []);
  const total = sum(known, Number);
  if (typeof known[0] === 'boolean') return { n: total, d: known.length };
  return known.length < trials.length
    ? null
    : { n: rounded(total / known.length, name === 'cost_usd' ? 6 : 2) };
}

function compareCalls(rows: readonly Row[]): CallComparison {
  const pairs = rows.map(({ case_id, model, old, next }) => {
    const repeats = Math.min(old.length, next.length);
    const scaled = (trials: TrialReport[]): number =>
      Math.round((sum(trials, callsOf) * repeats) / trials.length);
    const [baseline, current] = [scaled(old), scaled(next)];
    return { case_id, model, rows: repeats, baseline, current, extra: current - baseline };
  });
  return {
    by_model: [...groupBy(pairs, ({ model }) => model)].map(([model, own]) => ({
      model,
      rows: sum(own, (pair) => pair.rows),
      baseline: sum(own, ({ baseline }) => baseline),
      current: sum(own, ({ current }) => current),
      extra: sum(own, ({ extra }) => extra),
      pairs: own.length,
      greater: own.filter(({ extra }) => extra > 0).length,
      equal: own.filter(({ extra }) => extra === 0).length,
      fewer: own.filter(({ extra }) => extra < 0).length,
    })),
    most_extra: pairs
      .filter(({ extra }) => extra > 0)
      .sort((a, b) => b.extra - a.extra)
      .slice(0, MOST_CASES),
  };
}
