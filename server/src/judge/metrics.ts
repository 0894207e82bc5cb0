import type { Case } from '../formats/case.ts';
import { isObject, parsed, valueAt, type Json } from '../formats/json.ts';
import { sum } from '../formats/lists.ts';
import type { Metrics } from '../formats/run-report.ts';
import type { ModelTurn, ToolCall } from '../formats/trial.ts';
import { rounded } from './tally.ts';
import { isSameCall, succeeded, type Exchange, type Payload, type Trace } from './trace.ts';

export function costOf(turns: readonly Pick<ModelTurn, 'cost_usd'>[]): number | null {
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

/** Every empty JSON text looks like this, and looking is cheaper than parsing. */
const MAY_BE_EMPTY =
  /^\s*(?:\[\s*\]|null|""|\{(?:\s*\}|[^]*?(?:\[\s*\]|\{\s*\}|"results?"\s*:\s*(?:null|""))))/;

export function isEmptyPayload({ text, structured }: Payload, resultsPath?: string): boolean {
  const isWorthParsing = resultsPath !== undefined || MAY_BE_EMPTY.test(text);
  const value = structured ?? (text.trim() === '' ? '' : isWorthParsing ? parsed(text) : undefined);
  return (
    isEmptyValue(value) || (resultsPath !== undefined && isEmptyValue(valueAt(value, resultsPath.split('.'))))
  );
}

/** What a stub returns says nothing of the server. */
function isEmpty({ result }: Exchange, resultsPath: string | undefined): boolean {
  if (!result || result.lost || result.source === 'stub') return false;
  return result.fault === 'empty_result' || isEmptyPayload(result, resultsPath);
}

/** How a call ended: with a result that holds something, with an error or an empty result, or unseen. */
export type Standing = 'fruitful' | 'setback' | undefined;
export type Move = 'retry' | 'fallback' | 'poll' | undefined;

/** What a call is to the one before it. `asksAgain`: it is the same call, or one that asks for a status. */
export function moveAfter(before: Standing, isSameRoute: boolean, asksAgain: () => boolean): Move {
  if (before === 'setback') return isSameRoute ? 'retry' : 'fallback';
  return before === 'fruitful' && asksAgain() ? 'poll' : undefined;
}

export function isRedirect<Route>(from: Route, to: Route, accepted: ReadonlySet<Route>): boolean {
  return accepted.has(to) && !accepted.has(from);
}

/** `accepted` holds the routes that the case's steps name. */
export function metricsOf(
  { calls, turns, answer }: Trace,
  accepted: ReadonlySet<string>,
  { results_path, status_tools = [] }: Pick<Case, 'results_path' | 'status_tools'> = {},
): Metrics {
  const empties = new Set(calls.filter((call) => isEmpty(call, results_path)));
  const standingOf = (call: Exchange): Standing =>
    call.result && (succeeded(call) && !empties.has(call) ? 'fruitful' : 'setback');
  const later = calls.slice(1);
  const moves = later.map((call, index) => {
    const previous = calls[index]!;
    const asksAgain = (): boolean => isSameCall(call, previous) || status_tools.includes(call.route);
    return moveAfter(standingOf(previous), call.route === previous.route, asksAgain);
  });
  const callsThat = (move: Move): Exchange[] => later.filter((_, index) => moves[index] === move);
  const routes = calls.filter(({ role }) => role === 'tool').map(({ route }) => route);
  const isHandled = (empty: Exchange): boolean =>
    succeeded(empty) && !calls.some((call) => call.line > empty.line && isSameCall(call, empty));
  return {
    first_call_schema_valid: calls[0] !== undefined && isValid(calls[0]),
    tool_call_count: calls.length,
    retry_count: callsThat('retry').length,
    fallback_tool_count: new Set(callsThat('fallback').map(({ route }) => route)).size,
    polling_retry_count: callsThat('poll').length,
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
      (route, index) => index > 0 && isRedirect(routes[index - 1]!, route, accepted),
    ).length,
  };
}
