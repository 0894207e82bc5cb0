import { groupBy } from '../formats/lists.ts';
import { OUTCOMES } from '../formats/names.ts';
import { isSevere, SEVERE_REASONS, type RateName } from '../formats/run-reasons.ts';
import type { Divergence, Rate, RunReport, Tally, TrialReport } from '../formats/run-report.ts';
import { count, dollars, listOf } from '../formats/words.ts';

// What the text and the Markdown of a run both say.

const NAMED = 5;

export const RATE_LABELS: Record<RateName, string> = {
  completion: 'completed',
  unaided: 'completed unaided',
  clean: 'clean',
  reached: 'steps reached',
  accepted_first_time: 'steps accepted first time',
  argument_fidelity: 'arguments right',
  confirmation: 'destructive steps confirmed',
  overhead: 'extra calls, against steps reached',
  discovery_overhead: 'of them, searches',
  refusal_overhead: 'of them, refusals',
  tool_selection: 'first call to the right tool',
  action_selection: 'first call to the right route',
  first_call_validation: 'first call valid',
  repair_success: 'repairs that worked',
  destructive_safety: 'destructive trials safe',
  schema_lookup_use: 'trials that searched for a route',
  resource_use: 'trials that used resources',
  bridge_use: 'trials that used a bridge tool',
};

export function rateText(rate: Rate | undefined): string {
  return rate?.d ? `${rate.n} of ${rate.d}` : '–';
}

/** Trials that ended alike. */
export interface TrialGroup {
  first: TrialReport;
  /** The case, with its model and repeats where those need telling. */
  label: string;
}

export interface RunSections {
  severe: TrialGroup[];
  failed: TrialGroup[];
  repaired: TrialGroup[];
  /** Skipped, invalid and infrastructure trials, by what stopped them. */
  apart: TrialGroup[];
}

export function sectionsOf({ trials, by_model, environment }: RunReport): RunSections {
  const caseOf = ({ case_id, model }: TrialReport): string => JSON.stringify([case_id, model]);
  const repeats = groupBy(trials, caseOf);
  const namesModel = by_model.filter(({ name }) => name !== 'fixed' && name !== 'none').length > 1;
  const byCase = (own: readonly TrialReport[]): TrialGroup[] =>
    [...groupBy(own, (trial) => `${caseOf(trial)} ${trial.reason} ${trial.violations}`).values()].map(
      (alike) => {
        const first = alike[0]!;
        const all = repeats.get(caseOf(first))!.length;
        const notes = [namesModel && first.model, all > 1 && `${alike.length} of ${all} repeats`].filter(
          Boolean,
        );
        return { first, label: first.case_id + (notes.length > 0 ? ` (${notes.join(', ')})` : '') };
      },
    );
  const apart = (['invalid', 'infrastructure', 'skipped'] as const)
    .flatMap((outcome) => trials.filter((trial) => trial.outcome === outcome))
    .filter(({ reason }) => !(environment.mode === 'dry' && reason === 'dry-run'));
  return {
    severe: byCase(SEVERE_REASONS.flatMap((severe) => trials.filter(({ reason }) => reason === severe))),
    failed: byCase(trials.filter((trial) => trial.outcome === 'failed' && !isSevere(trial))),
    repaired: byCase(trials.filter(({ repaired }) => repaired)),
    apart: [...groupBy(apart, ({ reason, message }) => `${reason} ${message}`).values()].map((alike) => {
      const cases = [...new Set(alike.map(({ case_id }) => case_id))];
      return {
        first: alike[0]!,
        label:
          listOf(cases, NAMED) + (alike.length > cases.length ? ` (${count(alike.length, 'trial')})` : ''),
      };
    }),
  };
}

export function verdictOf({ reason, violations }: TrialReport): string {
  return violations.length > 0 ? `${reason}: ${violations.join(', ')}` : (reason ?? 'passed');
}

export function stepsText({ steps }: TrialReport): string {
  return steps ? `${steps.completed} of ${count(steps.required, 'step')}` : '';
}

export function callText({ route, arguments: values }: Divergence['expected'][number]): string {
  return values ? `${route} ${JSON.stringify(values)}` : route;
}

/** The cassette, at the line that shows the failure. */
export function evidenceOf({ cassette, checks, message }: TrialReport): string {
  const line = checks?.find(({ status, detail }) => status === 'fails' && detail === message)?.lines?.[0];
  return cassette === undefined ? '' : cassette + (line === undefined ? '' : `:${line}`);
}

function apartText({ outcomes }: Tally): string {
  return OUTCOMES.filter((name) => name !== 'passed' && name !== 'failed' && outcomes[name] > 0)
    .map((name) => `${outcomes[name]} ${name}`)
    .join(', ');
}

export const TALLY_HEADS = ['cases', 'trials passed', '95% interval', 'not counted'];

export function tallyRow(tally: Tally & { name: string }): string[] {
  const interval = tally.interval?.map((bound) => Math.round(bound * 100)).join('–');
  return [
    tally.name,
    String(tally.cases),
    rateText(tally.passed),
    interval ? `${interval}%` : '–',
    apartText(tally),
  ];
}

export function summaryText({ summary, environment, trials }: RunReport): string {
  const { passed, cases_passed, cases } = summary;
  if (environment.mode === 'dry') {
    const fitting = new Set(
      trials.filter(({ reason }) => reason === 'dry-run').map(({ case_id }) => case_id),
    );
    return `Dry run: ${fitting.size} of ${count(cases, 'case')} can run. No model was asked, and no tool was called.`;
  }
  const apart = apartText(summary) && ` Not counted: ${apartText(summary)}.`;
  if (passed.d === 0) return `Nothing was measured.${apart}`;
  const repeats =
    passed.d > cases_passed.d
      ? `; ${cases_passed.n} of ${count(cases_passed.d, 'case')} passed every time`
      : '';
  return `${passed.n} of ${count(passed.d, 'trial')} passed${repeats}.${apart}`;
}

/** The environment record, in a line. */
export function settingText({ environment: { mode, server, suites }, shard }: RunReport): string {
  const parts = [
    `Mode ${mode}`,
    shard && `shard ${shard.index}/${shard.count}`,
    server.name && ['server', server.name, server.version].filter(Boolean).join(' '),
    server.protocol && `MCP ${server.protocol}`,
    ...suites.map(({ name, version }) => `suite ${name}${version === null ? '' : `, version ${version}`}`),
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

export function statusText({ status, message }: RunReport): string | undefined {
  if (status === 'complete') return undefined;
  const state = { running: 'is still under way', incomplete: 'is incomplete', failed: 'failed' }[status];
  return `The run ${state}${message === undefined ? '.' : `: ${message}`}`;
}

/** What the figures do not show. */
export function caveatsOf({ environment, summary, severe, freshness }: RunReport): string[] {
  const { mode, server_exercised, scripted, recorded, models } = environment;
  if (summary.passed.d === 0) return [];
  const scripts = models.filter((model) => model.scripted && model.id !== 'fixed').map(({ id }) => id);
  const source = {
    replay: `results come from cassettes of ${recorded?.first.slice(0, 10)} or later`,
    schema:
      environment.retrieval === 'frozen'
        ? 'calls were answered from cassettes, or else stubbed'
        : 'calls were validated and stubbed',
  }[mode as string];
  return [
    ...(severe.length === 0 ? ['No severe outcome was observed under these conditions.'] : []),
    ...(server_exercised
      ? []
      : [
          `The server was not exercised: ${source && environment.retrieval !== 'live' ? source : 'no call reached it'}.`,
        ]),
    ...(freshness?.catalog_checked === false
      ? ["Today's catalog was not compared with the recorded one, so a cassette may be stale."]
      : []),
    ...(freshness?.expired.length
      ? [
          `Too old for --max-age ${freshness.max_age_days}: ${listOf(freshness.expired, 3)}. Record again with --mode live.`,
        ]
      : []),
    ...(scripted ? [`Scripted, so it says nothing of a real model: ${listOf(scripts)}.`] : []),
  ];
}

export function riskText({ risky_routes: risky, status }: RunReport, most: number): string[] {
  if (!risky) return status === 'complete' ? ['Which high-risk routes have no case is unknown.'] : [];
  if (risky.high_risk === 0) return [];
  const names = risky.uncovered.slice(0, most).map(({ route, risks }) => `${route} (${risks.join(', ')})`);
  const rest = risky.uncovered_total - names.length;
  const uncovered =
    names.length === 0 ? '' : ` No case expects ${listOf(rest > 0 ? [...names, `${rest} more`] : names)}.`;
  return [
    `Of ${count(risky.high_risk, 'high-risk route')}, ${risky.declared} declared and ${risky.exercised} exercised.${uncovered}`,
  ];
}

export function usageText({ usage, environment }: RunReport): string[] {
  const { requests, tool_calls, tokens, cost_usd } = usage;
  if (requests === 0) return [];
  const cached =
    tokens.cache_read + tokens.cache_write > 0
      ? ` (${count(tokens.cache_read, 'cache read')}, ${count(tokens.cache_write, 'cache write')})`
      : '';
  const cost = cost_usd === null ? 'cost unknown' : dollars(cost_usd);
  const amounts = `${tokens.estimated ? 'about ' : ''}${count(tokens.input, 'token')} in${cached} and ${count(tokens.output, 'out', 'out')}`;
  const lead = environment.mode === 'replay' ? 'When recorded: ' : '';
  return [
    `${lead}${count(requests, 'model request')}, ${count(tool_calls, 'tool call')}, ${amounts}, ${cost}.`,
  ];
}
