import type { Case } from '../formats/case.ts';
import type { Finding } from '../formats/finding.ts';
import type { Json } from '../formats/json.ts';
import { groupBy, sum } from '../formats/lists.ts';
import { FORMATS } from '../formats/names.ts';
import { SEVERE_REASONS } from '../formats/run-reasons.ts';
import type { RunReport, RunUsage, TrialReport } from '../formats/run-report.ts';
import type { Outline } from '../formats/run-selection.ts';
import type { TrialEvent } from '../formats/trial.ts';
import { environmentOf, type RunSetting } from './environment.ts';
import { costOf } from './metrics.ts';
import { riskyRoutesOf } from './risky-routes.ts';
import { tallyOf } from './tally.ts';
import { readTrace } from './trace.ts';

export interface RunParts extends RunSetting {
  /** By default "complete", or "incomplete" if a trial was cancelled or met the spending cap. */
  status?: RunReport['status'];
  /** Why it is incomplete or failed. */
  message?: string;
  /** In the order to show. With none, and the status "running", the report is the placeholder. */
  trials?: readonly TrialReport[];
  /** The events of the trials that ran. */
  traces?: readonly (readonly TrialEvent[])[];
  /** In place of `traces`, where only these are left. */
  outlines?: readonly Outline[];
  /** The selected cases. */
  cases?: readonly Case[];
  /** A tool's entry for each route, under the route's name. Left out if the routes are not known. */
  routes?: readonly Json[];
  /** Those of `triageFindings`, once placed, and any others. */
  findings?: readonly Finding[];
}

export function buildRunReport(parts: RunParts): RunReport {
  const { trials = [], findings = [] } = parts;
  const traces = (parts.traces ?? []).map(readTrace);
  const stopped = trials.find(({ reason }) => reason === 'spending-cap' || reason === 'cancelled');
  const by = (keyOf: (trial: TrialReport) => string): RunReport['by_model'] =>
    [...groupBy(trials, keyOf)].map(([name, own]) => ({ name, ...tallyOf(own) }));
  return {
    format: FORMATS.run,
    status: parts.status ?? (stopped ? 'incomplete' : 'complete'),
    message: parts.message ?? stopped?.message,
    environment: environmentOf(parts, trials, parts.outlines ?? traces),
    severe: SEVERE_REASONS.flatMap((severe) => trials.filter(({ reason }) => reason === severe)).map(
      ({ case_id, model, repeat, reason, message, violations }) => ({
        case_id,
        model,
        repeat,
        reason,
        message,
        violations,
      }),
    ),
    summary: tallyOf(trials),
    by_category: by(({ category }) => category ?? 'uncategorised'),
    by_model: by(({ model }) => model),
    by_repeat: by(({ repeat }) => String(repeat)),
    findings: [...findings],
    risky_routes: parts.routes ? riskyRoutesOf(parts.routes, parts.cases ?? [], traces) : null,
    usage: usageOf(parts.outlines ?? traces),
    trials: [...trials],
  };
}

function usageOf(traces: readonly Outline[]): RunUsage {
  const turns = traces.flatMap((trace) => trace.turns);
  const bridged = traces.flatMap(({ start, calls }) =>
    calls.filter(({ role }) => role === 'bridge').map(({ route, target }) => ({ route, target, start })),
  );
  return {
    requests: turns.length + sum(traces, ({ providerFaults }) => providerFaults.length),
    tool_calls: sum(traces, ({ calls }) => calls.length),
    tokens: {
      input: sum(turns, ({ usage }) => usage.input),
      output: sum(turns, ({ usage }) => usage.output),
      cache_read: sum(turns, ({ usage }) => usage.cache_read),
      cache_write: sum(turns, ({ usage }) => usage.cache_write),
      estimated: turns.some(({ usage }) => usage.estimated) || undefined,
    },
    cost_usd: costOf(turns),
    bridge_calls: [...groupBy(bridged, ({ route, target }) => `${route} ${target}`).values()].map(
      (calls) => ({
        tool: calls[0]!.route,
        target: calls[0]!.target,
        calls: calls.length,
        models: new Set(calls.map(({ start }) => start?.model)).size,
        cases: new Set(calls.map(({ start }) => start?.case_id)).size,
      }),
    ),
  };
}
