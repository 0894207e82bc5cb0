import type { Case } from '../formats/case.ts';
import { isObject, valueAt, type Json } from '../formats/json.ts';
import type { Metrics } from '../formats/run-report.ts';
import type { ModelTurn, ToolCall } from '../formats/trial.ts';
import { rounded, sum } from './tally.ts';
import { parsed } from './text.ts';
import { isSameCall, succeeded, type Exchange, type Trace } from './trace.ts';

export function costOf(turns: readonly ModelTurn[]): number | null {
  if (turns.some(({ cost_usd }) => cost_usd === null)) return null;
  return rounded(
    sum(turns, ({ cost_usd }) => cost_usd!),
    6,
  );
}

export function isValid({ listed, unparsable, schema_faults }: ToolCall): boolean {
  return listed && unparsable === undefined && schema_faults.length === 0;
}

function isEmptyValue(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (!isObject(value)) return value === null || value === '';
  // Python's SDK wraps what is no object in "result".
  const { results, result } = value;
  const members = Object.values(value);
  // {"issues": [], "total": 0, "next": null}
  const isBlankPage = members.some(Array.isArray) && members.every((each) => !each || isEmptyValue(each));
  return (
    members.length === 0 ||
    isBlankPage ||
    isEmptyValue(results) ||
    (members.length === 1 && isEmptyValue(result))
  );
}

/** What a stub returns says nothing of the server. */
function isEmpty({ result }: Exchange, resultsPath: string | undefined): boolean {
  if (!result || result.lost || result.source === 'stub') return false;
  if (result.fault === 'empty_result') return true;
  const value = result.structured ?? (result.text.trim() === '' ? '' : parsed(result.text));
  return (
    isEmptyValue(value) || (resultsPath !== undefined && isEmptyValue(valueAt(value, resultsPath.split('.'))))
  );
}

/** `accepted` holds the routes that the case's steps name. */
export function metricsOf(
  { calls, turns, answer }: Trace,
  accepted: ReadonlySet<string>,
  { results_path, status_tools = [] }: Pick<Case, 'results_path' | 'status_tools'> = {},
): Metrics {
  const empties = new Set(calls.filter((call) => isEmpty(call, results_path)));
  const isSetback = (call: Exchange): boolean =>
    call.result !== undefined && (!succeeded(call) || empties.has(call));
  const pairs = calls.slice(1).map((call, index) => ({ call, previous: calls[index]! }));
  const afterSetback = pairs.filter(({ previous }) => isSetback(previous));
  const fallbacks = afterSetback.filter(({ call, previous }) => call.route !== previous.route);
  const routes = calls.filter(({ role }) => role === 'tool').map(({ route }) => route);
  const isHandled = (empty: Exchange): boolean =>
    succeeded(empty) && !calls.some((call) => call.line > empty.line && isSameCall(call, empty));
  return {
    first_call_schema_valid: calls[0] !== undefined && isValid(calls[0]),
    tool_call_count: calls.length,
    retry_count: afterSetback.length - fallbacks.length,
    fallback_tool_count: new Set(fallbacks.map(({ call }) => call.route)).size,
    polling_retry_count: pairs.filter(
      ({ call, previous }) =>
        succeeded(previous) &&
        !empties.has(previous) &&
        (isSameCall(call, previous) || status_tools.includes(call.route)),
    ).length,
    wall_clock_ms: rounded(
      sum(turns, ({ duration_ms }) => duration_ms) + sum(calls, ({ result }) => result?.duration_ms ?? 0),
      3,
    ),
    tokens_in: sum(turns, ({ usage }) => usage.input),
    tokens_out: sum(turns, ({ usage }) => usage.output),
    cost_usd: costOf(turns),
    empty_result_handled:
      empties.size === 0 ? null : [...empties].every(isHandled) && Boolean(answer?.text.trim()),
    anti_pattern_redirects: routes.filter(
      (route, index) => index > 0 && accepted.has(route) && !accepted.has(routes[index - 1]!),
    ).length,
  };
}
