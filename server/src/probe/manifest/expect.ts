import { member, toPath, toPointer, valueAt, type Json } from '../../formats/json.ts';
import { linearPattern } from '../../formats/probe-manifest-faults.ts';
import type { Expectation } from '../../formats/probe-manifest.ts';
import type { Reason } from '../../formats/probe-reasons.ts';
import { clip } from '../../formats/words.ts';
import { expectSuccess } from './case-run.ts';
import { howItFailed, textOf, type Called } from './client.ts';
import { CaseFailure } from './failure.ts';
import { fillIn } from './variables.ts';

const SHOWN_VALUE = 120;

const shown = (value: Json | undefined): string =>
  value === undefined ? 'absent' : clip(JSON.stringify(value), SHOWN_VALUE);

/** As RFC 6901 has it, an array has only its indices: no "length", and no "01". */
export function atPointer(root: Json, pointer: string): Json | undefined {
  return toPath(pointer).reduce<Json | undefined>(
    (value, step) => (Array.isArray(value) && step === 'length' ? undefined : valueAt(value, [step])),
    root,
  );
}

function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const keys = Object.keys(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === Object.keys(b).length &&
    keys.every((key) => sameJson(member(a, key), member(b, key)))
  );
}

/** Throws at the first thing that is not as expected. `subject` names the call, as "The call to echo". */
export function judge(
  called: Called,
  expect: Expectation,
  subject: string,
  variables: ReadonlyMap<string, Json>,
): void {
  const fail = (reason: Reason, what: string, actual?: string): never => {
    const difference = actual === undefined ? [] : [{ kind: 'received' as const, text: actual }];
    throw new CaseFailure(reason, `${subject} ${what}.`, [...called.evidence, ...difference]);
  };
  const differs = (pointer: string, what: string, wanted: string): never =>
    fail(
      'value-mismatch',
      `gave a result whose ${pointer} ${what}`,
      `${pointer} is ${shown(at(pointer))}; expected ${wanted}`,
    );
  const at = (pointer: string): Json | undefined => atPointer(called.result, pointer);

  if (expect.outcome === 'ok') expectSuccess(called, 'unexpected-outcome', subject);
  else if (called.code === undefined) fail('unexpected-outcome', 'succeeded, where it should fail');
  else if ((expect.error_code ?? called.code) !== called.code) {
    fail('error-code-mismatch', `${howItFailed(called)}, where the code ${expect.error_code} was expected`);
  }

  const fields = (expect.required_result_fields ?? []).map((field) => toPointer([field]));
  for (const pointer of [...fields, ...(expect.required_result_paths ?? [])]) {
    if (at(pointer) === undefined) fail('missing-field', `gave a result without ${pointer}`);
  }
  const byField = Object.entries(expect.equals ?? {}).map(
    ([field, value]) => [toPointer([field]), value] as const,
  );
  for (const [pointer, written] of [...byField, ...Object.entries(expect.equals_paths ?? {})]) {
    const wanted = fillIn(written, variables);
    if (!sameJson(at(pointer), wanted)) differs(pointer, 'is not the expected value', shown(wanted));
  }
  for (const [pointer, pattern] of Object.entries(expect.matches_paths ?? {})) {
    const value = at(pointer);
    if (typeof value !== 'string' || !linearPattern(pattern).test(value)) {
      differs(pointer, 'does not match the pattern', `a match of /${pattern}/`);
    }
  }
  for (const [pointer, { min = -Infinity, max = Infinity }] of Object.entries(expect.range_paths ?? {})) {
    const value = at(pointer);
    const size = Array.isArray(value) ? value.length : value;
    if (typeof size !== 'number' || size < min || size > max)
      differs(pointer, 'is out of range', `${min} to ${max}`);
  }
  if (expect.text_matches !== undefined && !linearPattern(expect.text_matches).test(textOf(called))) {
    const actual = `the text is ${shown(textOf(called))}; expected a match of /${expect.text_matches}/`;
    fail('value-mismatch', 'gave a text that does not match the pattern', actual);
  }
}
