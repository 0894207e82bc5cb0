import type { Finding } from '../../formats/finding.ts';
import { toPointer, type Path } from '../../formats/json.ts';
import { callsOf } from '../../formats/probe-manifest-faults.ts';
import type { ProbeCase } from '../../formats/probe-manifest.ts';
import { isErrorReason, remedyFor } from '../../formats/probe-reasons.ts';
import type { CaseResult } from '../../formats/probe-report.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { Tool } from '../../lint/tool.ts';
import { findingOf, type FindingDetails } from '../finding.ts';
import { classOf } from '../safety.ts';
import type { CaseRun } from './case-run.ts';
import type { CaseFailure } from './failure.ts';
import type { ManifestFile } from './load.ts';
import { caseCallsWriter, caseErrored, caseFailed, caseNotExercised, tooFastToCancel } from './rules.ts';

/** How a case went. It has no `run` if it got no session. */
export interface Outcome {
  probe: ProbeCase;
  run?: CaseRun;
  failure?: CaseFailure;
}

export function resultOf({ probe, run, failure }: Outcome): CaseResult {
  const errored = failure !== undefined && isErrorReason(failure.reason);
  const attempts = run?.attempts ?? 0;
  return {
    id: probe.id,
    probe: probe.probe,
    tool: callsOf(probe)[0]?.tool,
    passed: !failure,
    errored: errored || undefined,
    reason: failure?.reason,
    message: failure?.message,
    not_exercised: failure ? undefined : run?.notExercised,
    attempts,
    first_failure: failure && !errored ? Math.max(attempts, 1) : undefined,
    detail: failure?.detail,
    measurements: run?.measurements,
  };
}

export function findingsOf(outcome: Outcome, file: ManifestFile): Finding[] {
  const { probe, run, failure } = outcome;
  const { tool, errored, not_exercised } = resultOf(outcome);
  const findings: Finding[] = [];
  const report = (rule: RuleInfo, within: Path, details: FindingDetails): void => {
    const path = file.pathOf(probe, ...within);
    findings.push(
      findingOf(rule, { tool, ...details, pointer: toPointer(path), location: file.locate(path) }),
    );
  };
  const subject = `The case "${probe.id}"`;
  if (failure) {
    const { reason, message, evidence } = failure;
    report(errored ? caseErrored : caseFailed, ['id'], {
      message: `${subject} ${errored ? 'could not be judged' : 'failed'} (${reason}). ${message}`,
      remedy: remedyFor(reason),
      // Cases that are cut off alike have one cause; those that fail have one each.
      cause: errored ? reason : probe.id,
      evidence,
    });
  }
  if (not_exercised)
    report(caseNotExercised, ['id'], { message: `${subject} passed, but shows nothing. ${not_exercised}` });
  if (run?.tooFastToCancel) {
    report(tooFastToCancel, ['tool'], {
      message: `${subject} cancels ${tool}, which ends so fast that the verdict is a race.`,
    });
  }
  for (const call of run && !probe.sandbox ? callsOf(probe) : []) {
    if (classOf(new Tool(run!.tool(call.tool))) !== 'writer') continue;
    const message = `${subject} is read_only, but calls ${call.tool}, which is marked as writing.`;
    report(caseCallsWriter, call.path, { tool: call.tool, message });
  }
  return findings;
}
