import type { JsonObject } from '../../formats/json.ts';
import type { ProbeKind } from '../../formats/names.ts';
import type { CaseOf } from '../../formats/probe-manifest.ts';
import type { Reason } from '../../formats/probe-reasons.ts';
import type { CaseResult } from '../../formats/probe-report.ts';
import { howItFailed, type Called, type Client } from './client.ts';
import { CaseFailure } from './failure.ts';
import type { Stage, ToolList } from './stage.ts';
import { fillIn } from './variables.ts';

/** Returns if the case passed, and throws a `CaseFailure` if not. */
export type Probe<Kind extends ProbeKind> = (probe: CaseOf<Kind>, run: CaseRun) => Promise<void> | void;

interface Call {
  tool: string;
  arguments: JsonObject;
}

/** What one case has at hand, and what it notes on the way. */
export class CaseRun {
  /** Calls or pages so far. A failure belongs to the last. */
  attempts = 0;
  measurements?: CaseResult['measurements'];
  /** Why a pass shows less than it seems to. */
  notExercised?: string;
  tooFastToCancel = false;

  constructor(
    readonly stage: Stage,
    readonly client: Client,
    readonly tools: ToolList,
  ) {}

  /** Every name was looked up before the first case ran. */
  tool(name: string): JsonObject {
    return this.tools.byName.get(name)!;
  }

  argumentsOf(call: Call): JsonObject {
    return fillIn(call.arguments, this.stage.variables);
  }

  call(call: Call, timeoutMs?: number): Promise<Called> {
    this.attempts++;
    return this.client.call(this.tool(call.tool), this.argumentsOf(call), timeoutMs);
  }

  /** A call that must succeed. `which` names it in the message, if it is not the only one. */
  async succeed(
    call: Call,
    reason: Reason = 'unexpected-outcome',
    which: string = 'The call',
  ): Promise<Called> {
    return expectSuccess(await this.call(call), reason, `${which} to ${call.tool}`);
  }
}

export function expectSuccess(called: Called, reason: Reason, subject: string): Called {
  if (called.code === undefined) return called;
  throw new CaseFailure(reason, `${subject} ${howItFailed(called)}.`, called.evidence);
}

/** For the kinds whose label for a lost request is their own. */
export function relabel(from: readonly Reason[], reason: Reason, message: string): (error: unknown) => never {
  return (error) => {
    const matches = error instanceof CaseFailure && from.includes(error.reason);
    throw matches ? new CaseFailure(reason, message, error.evidence) : error;
  };
}
