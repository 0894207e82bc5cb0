import escapeRegExp from 'escape-string-regexp';
import { member, valueAt } from '../../../formats/json.ts';
import type { Reason } from '../../../formats/probe-reasons.ts';
import type { Probe } from '../case-run.ts';
import { textOf, type Called } from '../client.ts';
import { CaseFailure } from '../failure.ts';

function expectFailure(called: Called, reason: Reason, tool: string): void {
  if (called.code !== undefined) return;
  throw new CaseFailure(reason, `The call to ${tool} succeeded, where it should fail.`, called.evidence);
}

/** What is wrong with an error's word on retrying, if anything. */
function hintFault({ reply }: Called, expected: boolean): string | undefined {
  if (reply.kind === 'result') return 'is a result with isError, which cannot say whether a retry may help';
  const hints = [valueAt(reply.error, ['data', 'retryable']), member(reply.error, 'retryable')].filter(
    (hint) => hint !== undefined,
  );
  if (hints.length === 0) return 'has no data.retryable';
  return hints.every((hint) => hint === expected) ? undefined : `has a "retryable" other than ${expected}`;
}

export const errorHonesty: Probe<'error-honesty'> = async (probe, run) => {
  const { tool, max_attempts, expect_retryable } = probe;
  const first = await run.call(probe);
  expectFailure(first, 'expected-error', tool);
  for (let called = first; ; called = await run.call(probe)) {
    const fail = (reason: Reason, message: string): never => {
      throw new CaseFailure(reason, message, called.evidence);
    };
    if (called.code === undefined) {
      if (expect_retryable) return;
      fail(
        'unexpected-outcome',
        `${tool} said that a retry would not help, and then the same call succeeded.`,
      );
    }
    if (called.code !== first.code) {
      fail(
        'unstable-error-code',
        `The same call to ${tool} failed with ${first.code} and then with ${called.code}.`,
      );
    }
    const fault = hintFault(called, expect_retryable);
    if (fault) fail('retryability-mismatch', `The error from ${tool} ${fault}.`);
    if (!expect_retryable && run.attempts === 2) return;
    if (run.attempts === max_attempts) {
      fail(
        'retry-did-not-recover',
        `${tool} calls its error retryable, but failed all ${max_attempts} times.`,
      );
    }
  }
};

/** As a word of its own: "id" is not named by "invalid". */
function mentions(text: string, name: string): boolean {
  const literal = escapeRegExp(name);
  return new RegExp(`(?<![\\p{L}\\p{N}_])${literal}(?![\\p{L}\\p{N}_])`, 'iu').test(text);
}

export const errorGuidance: Probe<'error-guidance'> = async (probe, run) => {
  const called = await run.call(probe);
  expectFailure(called, 'expected-error', probe.tool);
  const unnamed = probe.names.find((name) => !mentions(textOf(called), name));
  if (unnamed === undefined) return;
  throw new CaseFailure(
    'error-does-not-name-input',
    `The error from ${probe.tool} does not name the bad input, so a model cannot tell what to change.`,
    [...called.evidence, { kind: 'received', text: `the text lacks ${JSON.stringify(unnamed)}` }],
  );
};

export const stateRecovery: Probe<'state-recovery'> = async (probe, run) => {
  const failure = await run.call({ tool: probe.failure_tool, arguments: probe.failure_arguments });
  expectFailure(failure, 'failure-not-observed', probe.failure_tool);
  const recovery = { tool: probe.recovery_tool, arguments: probe.recovery_arguments };
  await run.succeed(recovery, 'recovery-failed', 'The repairing call');
  const validation = { tool: probe.validation_tool, arguments: probe.validation_arguments };
  await run.succeed(validation, 'validation-failed', 'After the repair, the call');
};
