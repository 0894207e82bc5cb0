import { basename } from 'node:path';
import type { Conditions } from '../../agent/conditions.ts';
import type { Backend } from '../../agent/dispatcher.ts';
import type { Result } from '../../agent/result.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { JsonObject } from '../../formats/json.ts';
import type { ToolCall } from '../../formats/trial.ts';
import type { Stage, Stages } from './stage.ts';

/**
 * One trial's place on a stage. A trial that is not expected to write shares one. If it writes after all,
 * it first moves to a fresh stage and makes its reads again there, so that no other trial sees the change.
 */
export class Seat implements Backend {
  /** The `${trialDir}` of each stage that it has been on. */
  readonly folders: string[] = [];
  private readonly reads: ToolCall[] = [];
  private own?: Stage;

  constructor(
    private readonly stages: Stages,
    private readonly conditions: Conditions,
    private readonly toolbox: Toolbox,
    private readonly shared?: Stage,
  ) {
    if (shared) this.folders.push(shared.fixture.folder);
  }

  async stage(): Promise<Stage> {
    return this.own ?? this.shared ?? this.moveToOwn();
  }

  async call(call: ToolCall): Promise<Result> {
    if (call.access === 'read') this.reads.push(call);
    else if (!this.own) await this.moveToOwn();
    const stage = await this.stage();
    return stage.call(this.moved(call, stage), this.toolbox);
  }

  async ledgerLines(): Promise<JsonObject[]> {
    return (await this.own?.fixture.ledger?.readNew()) ?? [];
  }

  async leave(): Promise<void> {
    if (this.own) await this.stages.close(this.own);
  }

  private async moveToOwn(): Promise<Stage> {
    const own = (this.own = await this.stages.make(this.conditions, true));
    this.folders.push(own.fixture.folder);
    for (const call of this.reads) await own.call(this.moved(call, own), this.toolbox);
    return own;
  }

  /** The model may have learnt the shared folder's path, and must not write there. */
  private moved(call: ToolCall, { fixture }: Stage): ToolCall {
    const [from, to] = [this.shared?.fixture.folder, fixture.folder];
    if (from === undefined || from === to) return call;
    const text = JSON.stringify(call.arguments).replaceAll(basename(from), basename(to));
    return { ...call, arguments: JSON.parse(text) as JsonObject };
  }
}
