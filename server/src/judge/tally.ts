import { groupBy, sum } from '../formats/lists.ts';
import { OUTCOMES } from '../formats/names.ts';
import { RATE_NAMES } from '../formats/run-reasons.ts';
import type { Rates, Tally, TrialReport } from '../formats/run-report.ts';

const Z_95 = 1.959964;

export function rounded(amount: number, decimals: number): number {
  return Number(amount.toFixed(decimals));
}

export function tallyOf(trials: readonly TrialReport[]): Tally {
  const byOutcome = groupBy(trials, ({ outcome }) => outcome);
  const counted = trials.filter(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  const cases = [...groupBy(counted, ({ case_id }) => case_id).values()];
  const passed = { n: byOutcome.get('passed')?.length ?? 0, d: counted.length };
  // Kish's effective size with full correlation: however often a case is repeated, it is one observation.
  const observations = passed.d ** 2 / sum(cases, ({ length }) => length ** 2);
  return {
    cases: new Set(trials.map(({ case_id }) => case_id)).size,
    trials: trials.length,
    outcomes: Object.fromEntries(
      OUTCOMES.map((name) => [name, byOutcome.get(name)?.length ?? 0]),
    ) as Tally['outcomes'],
    passed,
    cases_passed: {
      n: cases.filter((repeats) => repeats.every(({ outcome }) => outcome === 'passed')).length,
      d: cases.length,
    },
    interval: passed.d === 0 ? null : wilson(passed.n / passed.d, observations),
    rates: addRates(counted),
  };
}

function wilson(share: number, size: number): [number, number] {
  const pull = Z_95 ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const half = (Z_95 * Math.sqrt((share * (1 - share) + pull / 4) / size)) / (1 + pull);
  return [rounded(Math.max(0, centre - half), 3), rounded(Math.min(1, centre + half), 3)];
}

/** By adding n and d, never by averaging. */
function addRates(trials: readonly TrialReport[]): Rates {
  const rates: Rates = {};
  for (const name of RATE_NAMES) {
    const d = sum(trials, (trial) => trial.rates?.[name]?.d ?? 0);
    if (d > 0) rates[name] = { n: sum(trials, (trial) => trial.rates?.[name]?.n ?? 0), d };
  }
  return rates;
}
