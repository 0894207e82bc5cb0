import type { CallStep } from '../formats/case.ts';
import type { ToolResult } from '../formats/trial.ts';
import { matches, type MatchOptions } from './match.ts';
import { quoted, textsOf } from './text.ts';
import { resultHas, valueOf, type Payload } from './trace.ts';

export type ResultChecks = Pick<CallStep, 'is_error' | 'result_contains' | 'result_excludes' | 'result'>;

/** What is wrong with a result, as a clause that quotes nothing of it. */
export function resultFault(
  checks: ResultChecks,
  result: Payload & Pick<ToolResult, 'is_error'>,
  options?: MatchOptions,
): string | undefined {
  if (checks.is_error !== undefined && checks.is_error !== result.is_error) {
    return result.is_error ? 'answered with an error' : 'did not refuse the call';
  }
  const missing = textsOf(checks.result_contains).find((phrase) => !resultHas(result, phrase));
  if (missing !== undefined) return `gave a result without ${quoted(missing)}`;
  const present = textsOf(checks.result_excludes).find((phrase) => resultHas(result, phrase));
  if (present !== undefined) return `gave a result with ${quoted(present)}`;
  if (checks.result === undefined || matches(checks.result, valueOf(result), options)) return undefined;
  return `gave a result that does not match ${quoted(checks.result)}`;
}
