import { createContext, runInContext, type Context } from 'node:vm';
import { RE2JS } from 're2js';
import { InputError, messageOf } from '../formats/errors.ts';

const TIME_LIMIT_MS = 1000;

type Test = (text: string) => boolean;
const compiled = new Map<string, Test>();
let sandbox: Context | undefined;

/** A test that cannot hang. A pattern that is invalid or too slow is an `InputError`. */
export function patternTest(pattern: string, ignoreCase: boolean = false): Test {
  const key = `${ignoreCase} ${pattern}`;
  if (!compiled.has(key)) compiled.set(key, linear(pattern, ignoreCase) ?? timed(pattern, ignoreCase));
  return compiled.get(key)!;
}

function linear(pattern: string, ignoreCase: boolean): Test | undefined {
  try {
    const expression = RE2JS.compile(RE2JS.translateRegExp(pattern), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    return (text) => expression.test(text);
  } catch {
    return undefined;
  }
}

/** Lookarounds and back references need backtracking, which only a clock can bound. */
function timed(pattern: string, ignoreCase: boolean): Test {
  let expression: RegExp;
  try {
    expression = new RegExp(pattern, ignoreCase ? 'i' : '');
  } catch (error) {
    throw new InputError(`${messageOf(error)}.`);
  }
  let tooSlow = false;
  return (text) => {
    try {
      sandbox = Object.assign(sandbox ?? createContext(), { expression, text });
      if (!tooSlow)
        return runInContext('expression.test(text)', sandbox, { timeout: TIME_LIMIT_MS }) === true;
    } catch {
      tooSlow = true;
    }
    throw new InputError(
      `The pattern /${pattern}/ is too slow. Write it without lookarounds or back references.`,
    );
  };
}
