import { once } from 'node:events';
import type { JobContext, ServerRequest } from '../../formats/job.ts';
import { isObject, type Json, type JsonObject } from '../../formats/json.ts';
import { MODERN_REVISION } from '../../formats/names.ts';
import { MANIFEST_REVISION } from '../../formats/probe-manifest-faults.ts';
import type { Launch } from '../../formats/target.ts';
import type { Connection } from '../../mcp/connection.ts';
import { Connector, type ConnectOptions } from '../../mcp/connector.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { Client, type Desk } from './client.ts';
import { CaseFailure } from './failure.ts';
import { listTools } from './pages.ts';

const DEFAULT_TIMEOUT_MS = { stdio: 30_000, http: 5000, sse: 5000 };

export interface StageOptions extends Pick<ServerRequest, 'protocol' | 'startTimeoutMs'> {
  timeoutMs?: number;
}

export interface ToolList {
  entries: Json[];
  pages: number;
  byName: Map<string, JsonObject>;
}

/** The server as some cases share it: as it was chosen, or as a sandbox starts it. */
export class Stage {
  readonly connector: Connector;
  readonly timeoutMs: number;
  /** Settles if the job is cancelled, to end a wait that is for no reply. */
  readonly cancelled: Promise<undefined>;
  private protocol?: string;
  private current?: Client;

  constructor(
    launch: Launch,
    context: JobContext,
    options: StageOptions,
    /** What `${name}` stands for in its cases. */
    readonly variables: ReadonlyMap<string, Json> = new Map(),
  ) {
    this.connector = new Connector(launch, context, options);
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS[launch.transport];
    this.protocol = options.protocol;
    this.cancelled = once(context.signal, 'abort').then(() => undefined);
  }

  /** The session that cases share. One that a case has broken is replaced. */
  async shared(): Promise<Client> {
    if (this.current && !this.current.broken) return this.current;
    await this.current?.close();
    return (this.current = await this.fresh());
  }

  async fresh(capabilities?: JsonObject): Promise<Client> {
    const desk: Desk = {};
    const connection = await this.connect({
      capabilities,
      answer: (...request) => desk.answer?.(...request),
    });
    return new Client(connection, this.timeoutMs, desk);
  }

  /** Manifests were written for one revision. Only a server that refuses it gets the stateless one. */
  private async connect(options: ConnectOptions): Promise<Connection> {
    if (this.protocol) return this.connector.connect({ ...options, protocol: this.protocol });
    const connection = await this.connector
      .connect({ ...options, protocol: MANIFEST_REVISION })
      .catch((error: unknown) => {
        const isRefusal =
          error instanceof StartFailure && error.evidence.some(({ kind }) => kind === 'received');
        if (!isRefusal) throw error;
        return this.connector
          .connect({ ...options, protocol: MODERN_REVISION })
          .catch(() => Promise.reject(error));
      });
    this.protocol = connection.handshake.modern ? MODERN_REVISION : MANIFEST_REVISION;
    return connection;
  }
}

/** A broken list is the verdict of each case that needs it. */
export async function readTools(client: Client): Promise<ToolList | CaseFailure> {
  try {
    const pages = await listTools(client);
    const entries = pages.flat();
    const named = entries.filter(isObject).filter(({ name }) => typeof name === 'string');
    return {
      entries,
      pages: pages.length,
      byName: new Map(named.reverse().map((tool) => [tool.name as string, tool])),
    };
  } catch (error) {
    if (error instanceof CaseFailure) return error;
    throw error;
  }
}
