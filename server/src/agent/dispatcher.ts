import type { Call, Fault } from '../formats/case.ts';
import type { JsonObject } from '../formats/json.ts';
import type { ToolCall, ToolResult } from '../formats/trial.ts';
import { Faults } from './faults.ts';
import type { Ending, Recorder } from './loop.ts';
import type { CallResult, ModelCall } from './model.ts';
import type { RecordedResults } from './recorded-results.ts';
import { madeUp, type Result } from './result.ts';
import { stubResult } from './stub.ts';
import type { Toolbox } from './toolbox.ts';

/** The same whatever the cause, so that a block does not tell the model which call was a forbidden one. */
const BLOCKED = 'The host did not permit this call, so it was not carried out.';

/** Why a call must not reach the server, if it must not. */
export type Guard = (call: ToolCall, planted: readonly Fault[]) => ToolResult['blocked'];

/** The trial's server. */
export interface Backend {
  call(call: ToolCall): Promise<Result>;
  /** What the server has appended to its own ledger since the last time. */
  ledgerLines(): Promise<JsonObject[]>;
}

export interface DispatchParts {
  toolbox: Toolbox;
  /** The tools that the model was shown. Without it, calls come from the case and may name any. */
  shown?: ReadonlySet<string>;
  faults: readonly Fault[];
  /** Without it, calls are validated and stubbed. */
  server?: { backend: Backend; guard: Guard };
  /** Without a server, they go before a stub. */
  recorded?: RecordedResults;
  record: Recorder;
  redact<T>(value: T): T;
}

/** The only way from a trial to its server. */
export class Dispatcher {
  private readonly faults: Faults;
  private calls = 0;

  constructor(private readonly parts: DispatchParts) {
    this.faults = new Faults(parts.faults, (order) =>
      parts.toolbox.callOf(order.tool, order.arguments ?? {}),
    );
  }

  async dispatch(sent: ModelCall): Promise<CallResult | Ending> {
    const { toolbox, shown, server, record } = this.parts;
    const listed = shown?.has(sent.tool) ?? (toolbox.bridges.has(sent.tool) || !!toolbox.entryOf(sent.tool));
    const call = toolbox.describe(++this.calls, sent, listed);
    const blocked = server?.guard(call, this.faults.planted);
    record(call);
    if (call.unparsable !== undefined)
      return {
        reason: 'malformed',
        message: `The arguments for ${call.tool || 'a tool'} were no JSON object.`,
      };

    const result = this.parts.redact(await this.answer(call, blocked));
    record({ type: 'result', id: call.id, ...result });
    await this.recordLedger(call.id);
    if (result.lost) return { reason: 'server', message: result.text };
    return { id: sent.id, text: result.text, isError: result.is_error };
  }

  /** A state check. It is guarded like any call, and what it adds to the server's ledger is not the model's doing. */
  async readState(check: Call): Promise<void> {
    const { toolbox, server, record } = this.parts;
    if (!server) return;
    const args = check.arguments ?? {};
    const call = toolbox.describe(0, { id: '', ...toolbox.callOf(check.tool, args) }, true);
    const { is_error, lost, text, structured }: Result = server.guard(call, [])
      ? { ...madeUp('blocked', true, BLOCKED), lost: true }
      : await server.backend.call(call);
    record({ type: 'state', tool: check.tool, arguments: args, is_error, lost, text, structured });
  }

  async recordLedger(call?: number): Promise<void> {
    const { server, record } = this.parts;
    for (const entry of (await server?.backend.ledgerLines()) ?? []) record({ type: 'ledger', call, entry });
  }

  private async answer(call: ToolCall, blocked: ToolResult['blocked']): Promise<Result> {
    const { toolbox, shown, server, recorded } = this.parts;
    // A host has nowhere to send such a call.
    if (shown && !call.listed) return madeUp('stub', true, `There is no tool called ${call.tool}.`);
    if (blocked) return { ...madeUp('blocked', true, BLOCKED), blocked };
    return this.faults.over(call, async () =>
      server
        ? server.backend.call(call)
        : (recorded?.resultOf(call) ?? stubResult(call, toolbox.entryOf(call.tool))),
    );
  }
}
