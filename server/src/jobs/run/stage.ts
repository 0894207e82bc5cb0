import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { launchWith, type Conditions } from '../../agent/conditions.ts';
import { FixtureInstance } from '../../agent/fixture.ts';
import { resultOf, type Result } from '../../agent/result.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { Confirmation } from '../../formats/run-config.ts';
import type { JobContext, ServerRequest } from '../../formats/job.ts';
import { member, type Json } from '../../formats/json.ts';
import { LEGACY_REVISIONS, MODERN_REVISION, type Revision } from '../../formats/names.ts';
import type { Launch } from '../../formats/target.ts';
import type { ToolCall } from '../../formats/trial.ts';
import type { Connection } from '../../mcp/connection.ts';
import { Connector } from '../../mcp/connector.ts';
import type { Answer } from '../../mcp/server-requests.ts';
import { parametersOf } from '../../probe/arguments/shape.ts';
import { validArguments } from '../../probe/arguments/valid.ts';
import { environmentWith } from '../../workspace/launch.ts';

const CALL_LIMITS = { timeoutMs: 60_000, maxTotalMs: 600_000 };

/** Opens a run's stages, and closes whichever are left. */
export class Stages {
  private readonly open = new Set<Stage>();
  /** Many servers that start at once would each miss their time limit. */
  private readonly starting = pLimit(availableParallelism() * 2);
  private protocol?: Revision;
  private sessions = 0;

  constructor(
    /** Without it, a stage is only its fixture. */
    private readonly launch: Launch | undefined,
    private readonly request: ServerRequest,
    private readonly confirmation: Confirmation | undefined,
    private readonly context: JobContext,
  ) {
    this.protocol = request.protocol;
    setMaxListeners(0, context.signal);
  }

  /** Makes the fixture, or throws a `FixtureFailure`. The server starts when it is first needed. */
  async make(conditions: Conditions, setUp: boolean): Promise<Stage> {
    const { launch, context } = this;
    const env = launch?.transport === 'stdio' ? launch.env : environmentWith();
    const fixture = new FixtureInstance(conditions, this.request.root, env, context);
    const stage: Stage = new Stage(fixture, (answer) => this.starting(() => this.connect(stage, answer)));
    this.open.add(stage);
    try {
      await this.starting(() => fixture.open(setUp));
    } catch (error) {
      await this.close(stage);
      throw error;
    }
    return stage;
  }

  async close(stage: Stage): Promise<void> {
    if (!this.open.delete(stage)) return;
    await Promise.all(stage.connectors.map((connector) => connector.close()));
    await stage.fixture.close();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.open].map((stage) => this.close(stage)));
  }

  private async connect(stage: Stage, answer: Stage['answer']): Promise<Connection> {
    const { request, protocol } = this;
    const launch = launchWith(this.launch!, stage.fixture.additions);
    const connector = new Connector(launch, this.withOwnSessions(), { ...request, protocol });
    stage.connectors.push(connector);
    const asksUser = this.confirmation === 'elicitation';
    const connection = await connector.connect(asksUser ? { capabilities: { elicitation: {} }, answer } : {});
    this.protocol ??= connection.handshake.modern ? MODERN_REVISION : LEGACY_REVISIONS[0];
    // What the server writes as it starts is no trial's doing.
    await stage.fixture.ledger?.readNew();
    return connection;
  }

  /** Each connector counts its sessions from 1, and the trace must tell them apart. */
  private withOwnSessions(): JobContext {
    const { context } = this;
    const numbers: number[] = [];
    return {
      ...context,
      emit: (event) =>
        context.emit(
          'session' in event ? { ...event, session: (numbers[event.session] ??= ++this.sessions) } : event,
        ),
    };
  }
}

/** One making of a fixture, and the server that runs on it as one principal. */
export class Stage {
  readonly connectors: Connector[] = [];
  private connecting?: Promise<Connection>;
  /** The write that is under way. Only a stage that one trial has to itself gets any. */
  private write?: { elicited?: boolean };

  constructor(
    readonly fixture: FixtureInstance,
    private readonly connect: (answer: Stage['answer']) => Promise<Connection>,
  ) {}

  /** A server that one trial's call has ended is started again for the others. Throws a `StartFailure`. */
  async connection(): Promise<Connection> {
    const start = (): Promise<Connection> => this.connect((method, params) => this.answer(method, params));
    const last = (this.connecting ??= start());
    if ((await last).session.ended && this.connecting === last) this.connecting = start();
    return this.connecting;
  }

  async call(call: ToolCall, toolbox: Toolbox): Promise<Result> {
    const connection = await this.connection();
    const bridge = toolbox.bridges.get(call.tool);
    if (bridge) return bridge.call(connection, call.arguments);
    const write: Stage['write'] = call.access === 'read' ? undefined : (this.write = {});
    const reply = await connection.callTool(
      toolbox.entryOf(call.tool) ?? { name: call.tool },
      call.arguments,
      CALL_LIMITS,
    );
    if (write) this.write = undefined;
    return { ...resultOf(reply), ...write };
  }

  /** The user says yes, but only during a write that the guard has let through. */
  answer(method: string, params: Json | undefined): Answer | undefined {
    const schema = member(params, 'requestedSchema');
    if (method !== 'elicitation/create' || !this.write || schema === undefined) return undefined;
    this.write.elicited = true;
    const ticks = parametersOf(schema)
      .filter(({ shape, required }, _, all) => shape.type === 'boolean' && (required || all.length === 1))
      .map(({ name }) => [name, true]);
    const content = { ...validArguments(schema)?.value, ...Object.fromEntries(ticks) };
    return { result: { action: 'accept', content } };
  }
}
