import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JobContext, ServerRequest } from '../formats/job.ts';
import type { Target } from '../formats/target.ts';
import type { Connection } from '../mcp/connection.ts';
import { Connector, type ConnectOptions } from '../mcp/connector.ts';
import { quoteLastWords } from '../mcp/failed-handshake.ts';
import { replyEvidence } from '../mcp/frame.ts';
import { listCatalog, type ListedCatalog } from '../mcp/listing.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { hideCredentials } from '../workspace/secrets.ts';
import { resolveTarget } from './target.ts';

export interface ListedServer extends ListedCatalog {
  connection: Connection;
}

/** The server of one job, from its choice to the end of its last process. */
export class LiveServer {
  readonly connector: Connector;
  private isBuilt = false;

  private constructor(
    readonly target: Target,
    private readonly context: JobContext,
    private readonly request: ServerRequest,
  ) {
    this.connector = new Connector(target.launch, context, request);
  }

  /** Nothing is started until `work` calls `start`, and nothing is left running after it. */
  static async use<T>(
    request: ServerRequest,
    context: JobContext,
    work: (server: LiveServer) => Promise<T>,
  ): Promise<T> {
    const target = await resolveTarget(request, context);
    target.secrets.forEach(context.keepSecret);
    const server = new LiveServer(target, context, request);
    try {
      return await work(server);
    } finally {
      await server.connector.close();
    }
  }

  /**
   * Builds, starts, greets and lists, or throws a `StartFailure`. `meanwhile` is called once the server
   * is on its way, so that our own loading hides behind its start.
   */
  async start(meanwhile?: () => void, options?: ConnectOptions): Promise<ListedServer> {
    const { context } = this;
    await this.build();
    context.emit({ type: 'step', text: 'Waiting for the server to answer' });
    if (meanwhile) setImmediate(meanwhile);
    const noted = this.noteStaleBuild();
    const connection = await this.connector.connect(options).finally(() => noted);
    context.emit({ type: 'connected', server: connection.summary });

    context.emit({ type: 'step', text: 'Waiting for the catalog' });
    return listServer(connection, context);
  }

  /** Runs the build command, if there is one and it has not run yet. */
  async build(): Promise<void> {
    const { target, context } = this;
    if (!target.build || this.isBuilt) return;
    context.emit({ type: 'step', text: 'Building the server' });
    const shown = hideCredentials([target.build.command, ...target.build.args]);
    await (await import('../mcp/build.ts')).buildServer(target.build, context, shown);
    this.isBuilt = true;
  }

  /** The next start builds again. */
  forgetBuild(): void {
    this.isBuilt = false;
  }

  async noteStaleBuild(): Promise<void> {
    // The job that resolved it has built it, or has said so.
    if (this.request.server.resolved) return;
    await nextTurn();
    const { staleBuildNote } = await import('../workspace/stale-build.ts');
    // Source that cannot be read is no reason to fail the job.
    const text = await staleBuildNote(this.request.root, this.target).catch(() => undefined);
    if (text) this.context.emit({ type: 'note', text });
  }
}

/** Throws a `StartFailure` if the server does not answer for its tools. */
export async function listServer(connection: Connection, context: JobContext): Promise<ListedServer> {
  const listed = await listCatalog(connection);
  context.signal.throwIfAborted();
  const [first] = listed.listings.tools.pages;
  if (first?.kind === 'lost' && connection.declares('tools')) {
    const words = connection.session.lastWords();
    const message = `Asked for tools/list, the server ${first.message}.${first.cause === 'closed' ? quoteLastWords(words) : ''}`;
    throw new StartFailure('listing', message, [...replyEvidence(first), ...words]);
  }
  return { connection, ...listed };
}
