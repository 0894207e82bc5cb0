import type { Finding } from '../../formats/finding.ts';
import { findingOf } from '../finding.ts';
import { blankResult } from '../rules/blank-result.ts';
import { callHangs } from '../rules/call-hangs.ts';
import { emptyResultAsError } from '../rules/empty-result-as-error.ts';
import { errorAsSuccess } from '../rules/error-as-success.ts';
import { invalidArgumentsAccepted } from '../rules/invalid-arguments-accepted.ts';
import { leakyError } from '../rules/leaky-error.ts';
import { limitIgnored } from '../rules/limit-ignored.ts';
import { opaqueError } from '../rules/opaque-error.ts';
import { oversizedResult } from '../rules/oversized-result.ts';
import { structuredContentMismatch } from '../rules/structured-content-mismatch.ts';
import { structuredContentMissing } from '../rules/structured-content-missing.ts';
import { structuredWithoutText } from '../rules/structured-without-text.ts';
import { truncatedWithoutCursor } from '../rules/truncated-without-cursor.ts';
import { unserializedResult } from '../rules/unserialized-result.ts';
import { unsteadyTool } from '../rules/unsteady-tool.ts';
import { validCallFailed } from '../rules/valid-call-failed.ts';
import type { ToolRule, Trial } from './trial.ts';

export const TOOL_RULES: readonly ToolRule[] = [
  callHangs,
  structuredContentMissing,
  structuredContentMismatch,
  validCallFailed,
  errorAsSuccess,
  emptyResultAsError,
  invalidArgumentsAccepted,
  leakyError,
  opaqueError,
  oversizedResult,
  limitIgnored,
  truncatedWithoutCursor,
  structuredWithoutText,
  blankResult,
  unserializedResult,
  unsteadyTool,
];

export function judgeTrials(trials: readonly Trial[], revision: string): Finding[] {
  return TOOL_RULES.flatMap((rule) =>
    trials.flatMap((trial) => {
      const all = [...rule.judge(trial, revision)];
      const firsts = all.filter(
        ({ cause }, index) => all.findIndex((each) => each.cause === cause) === index,
      );
      return firsts.map((details) => findingOf(rule, details));
    }),
  );
}
