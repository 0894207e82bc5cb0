import type { Case, Expected } from '../../formats/case.ts';
import type { Check } from '../../formats/claims.ts';
import type { Effect } from '../../formats/run-config.ts';
import type { RunReason } from '../../formats/run-reasons.ts';
import type { Blame } from '../../formats/run-report.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import type { ToolCall } from '../../formats/trial.ts';
import type { Progress } from '../progress.ts';
import type { Trace } from '../trace.ts';

export interface SeenEffect {
  name: string;
  effect: Effect;
  /** None if it did not happen. */
  lines: number[];
}

/** What every check reads. */
export interface Judging {
  trace: Trace;
  /** As written. Ids come from here, since facts may differ from trial to trial. */
  written: Case;
  /** With the facts filled in. */
  expected: Expected;
  faults: NonNullable<Case['faults']>;
  fixedCalls: NonNullable<Case['fixed_calls']>;
  progress: Progress;
  forbidden: SeenEffect[];
  required: SeenEffect[];
  stubbed: boolean;
}

export interface Decision extends Pick<Check, 'status' | 'detail' | 'lines'> {
  /** Set whenever this keeps the trial from passing. */
  reason?: RunReason;
  blame?: Blame;
}

export type Verdict = Check & Decision;
type Lines = Check['lines'];

export function holds(lines?: Lines): Decision {
  return { status: 'holds', lines };
}

export function fails(reason: RunReason, detail: string, lines?: Lines, blame?: Blame): Decision {
  return { status: 'fails', reason, detail, lines, blame };
}

export function undecided(detail: string, reason?: RunReason): Decision {
  return { status: 'not_evaluated', detail, reason };
}

export const STUBBED = undecided('A stub cannot show this.');

export function blameOn(rule: RuleInfo, call: ToolCall, rest?: Partial<Blame>): Blame {
  return { rule: rule.id, tool: call.tool, route: call.route, ...rest };
}

export function answerLines({ answer }: Trace): Lines {
  return answer && [answer.line, answer.line];
}
