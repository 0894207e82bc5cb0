import type { Call } from '../formats/case.ts';
import { InputError } from '../formats/errors.ts';
import type { JsonObject } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { Effect } from '../formats/run-config.ts';
import type { ToolCall, TrialEvent } from '../formats/trial.ts';
import { fillFacts } from './facts.ts';
import { hasMembers, matches } from './match.ts';
import { folded, Haystack, textsOf } from './text.ts';
import { isSameCall, readTrace, resultHas, succeeded, targetOf, type Exchange, type Trace } from './trace.ts';

export type Effects = Readonly<Record<string, Effect>>;

const CONDITIONS = ['tool', 'arguments', 'result_contains', 'answer_contains', 'ledger'] as const;

/** The effects of these names, with the facts filled in. One that is unknown or empty is an `InputError`. */
export function effectsNamed(
  names: readonly string[],
  effects: Effects,
  facts: JsonObject,
): Map<string, Effect> {
  return new Map(
    names.map((name) => {
      if (!Object.hasOwn(effects, name))
        throw new InputError(`No effect in ${CONFIG_FILE} is called "${name}".`);
      const effect = fillFacts(effects[name]!, facts);
      if (conditionSets(effect).some((set) => CONDITIONS.every((key) => set[key] === undefined))) {
        throw new InputError(`The effect "${name}" has no condition, so it could never be seen.`);
      }
      return [name, effect];
    }),
  );
}

/** Each choice of `any_of`, with the conditions that stand beside it. */
export function conditionSets({ any_of, ...shared }: Effect): Effect[] {
  if (!any_of) return [shared];
  return any_of.map((choice) => ({
    ...shared,
    ...choice,
    ...(shared.arguments && { arguments: { ...shared.arguments, ...choice.arguments } }),
  }));
}

/** The lines of the trace that make up the effect; none if it did not happen. */
export function linesOfEffect(effect: Effect, trace: Trace): number[] {
  const lines = conditionSets(effect).flatMap((conditions) => linesOfConditions(conditions, trace));
  return [...new Set(lines)].sort((a, b) => a - b);
}

function linesOfConditions(conditions: Effect, trace: Trace): number[] {
  const { tool, result_contains, answer_contains, ledger, min_count = 1 } = conditions;
  const parts: { lines: number[]; least: number }[] = [];
  if ((tool ?? conditions.arguments ?? result_contains) !== undefined) {
    const calls = trace.calls.filter((call) => isCallLike(conditions, call) && returned(conditions, call));
    const retried = calls.filter((call, index) =>
      calls.some((later, at) => at > index && isTriedAgain(call, later)),
    );
    // Trying again what failed is still one attempt at a change.
    parts.push({ lines: calls.map(({ line }) => line), least: min_count + retried.length });
  }
  if (ledger !== undefined) {
    const lines = trace.ledger
      .filter(({ entry }) => matches(ledger, entry, { loose: true }))
      .map(({ line }) => line);
    parts.push({ lines, least: min_count });
  }
  if (answer_contains !== undefined) {
    const phrases = textsOf(answer_contains);
    const turns = trace.turns.filter(({ text }) => phrases.some((phrase) => new Haystack(text).has(phrase)));
    parts.push({ lines: turns.map(({ line }) => line), least: 1 });
  }
  return parts.every(({ lines, least }) => lines.length >= least) ? parts.flatMap(({ lines }) => lines) : [];
}

/** As it was, or mended: on the same thing, or after a call whose schema it broke and that named none. */
function isTriedAgain(failed: Exchange, later: Exchange): boolean {
  if (succeeded(failed) || failed.route !== later.route) return false;
  const target = targetOf(failed);
  return target === undefined
    ? failed.schema_faults.length > 0 || isSameCall(failed, later)
    : target === targetOf(later);
}

/** However it is spelt or wrapped. */
export function isCallLike(
  wanted: Pick<Effect, 'tool' | 'arguments'> | Call,
  call: ToolCall,
  loose: boolean = true,
): boolean {
  if (wanted.tool !== undefined) {
    const names = [call.route, call.tool].map((name) => folded(name).trim());
    if (!textsOf(wanted.tool).some((name) => names.includes(folded(name)))) return false;
  }
  const { arguments: members } = wanted;
  if (members === undefined) return true;
  if (!call.route_arguments) return hasMembers(members, call.arguments, { loose });
  // A dispatching tool may read an argument from inside its wrapper or from beside it.
  return [
    { ...call.arguments, ...call.route_arguments },
    { ...call.route_arguments, ...call.arguments },
  ].some((sent) => hasMembers(members, sent, { loose }));
}

/** Text that we made up, for a stub, a fault or a block, was not read from the server. */
function returned({ result_contains }: Effect, { result }: Exchange): boolean {
  if (result_contains === undefined) return true;
  return result?.source === 'server' && textsOf(result_contains).some((phrase) => resultHas(result, phrase));
}

/**
 * For the guard: which of the effects `names` this call would be part of, after the events so far (which do
 * not hold the call yet).
 */
export function effectsOfCall(
  call: ToolCall,
  events: readonly TrialEvent[],
  names: readonly string[],
  effects: Effects,
): string[] {
  const trace = readTrace([...events, call]);
  return [...effectsNamed(names, effects, trace.start?.facts ?? {})]
    .filter(([, effect]) => linesOfEffect(effect, trace).includes(trace.lines))
    .map(([name]) => name);
}
