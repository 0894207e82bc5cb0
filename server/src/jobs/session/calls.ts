import { once } from 'node:events';
import { InputError } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import { isObject, member, valueAt, type Json, type JsonObject } from '../../formats/json.ts';
import { exceedsDepth, tooDeep } from '../../formats/limits.ts';
import type { CallOutcome, SessionCommand } from '../../formats/session.ts';
import { expandTemplate } from '../../formats/uri-template.ts';
import type { Connection } from '../../mcp/connection.ts';
import type { Reply } from '../../mcp/frame.ts';
import type { RequestOptions } from '../../mcp/session.ts';
import type { Consent } from './consent.ts';
import type { Link } from './link.ts';
import { describeFaults, outcomeOf } from './outcome.ts';
import { withoutSecrets } from './secret-arguments.ts';

type Call = SessionCommand & { type: 'call' };

/** As hosts wait. Progress starts the wait anew, and the user can cancel. */
const CALL_TIMEOUT_MS = 60_000;
const COMPLETION_TIMEOUT_MS = 3000;
const MOST_COMPLETIONS = 100;
const PROGRESS_PAUSE_MS = 100;

const notSent = (message: string): CallOutcome => ({ status: 'not-sent', message, blocks: [] });

/** The user's own calls: of tools, resources and prompts. */
export class Calls {
  constructor(
    private readonly link: Link,
    private readonly consent: Consent,
    private readonly context: JobContext,
  ) {}

  async make(call: Call, signal: AbortSignal): Promise<void> {
    const { id, kind, name } = call;
    if (exceedsDepth(call.arguments)) throw tooDeep('An argument');
    // Only the schema tells of a password with an ordinary name, so the server is asked for it first.
    const listed = await Promise.race([this.link.ready(), once(signal, 'abort').then(() => undefined)]);
    const kept = listed
      ? withoutSecrets(call.arguments, this.toolOf(call)?.inputSchema, this.context.keepSecret)
      : {};
    this.context.emit({ type: 'calling', id, kind, name, arguments: kept });
    const outcome = listed
      ? await this.attempt(call, listed, signal).catch((error: unknown) => {
          if (error instanceof InputError) return notSent(error.message);
          throw error;
        })
      : notSent(signal.aborted ? 'You cancelled the call.' : 'The server did not start.');
    this.context.emit({ type: 'called', id, outcome });
  }

  /** Starts no server: typing is not the user's word for that. */
  async complete(command: SessionCommand & { type: 'complete' }): Promise<string[]> {
    const { kind, name, argument, value } = command;
    const connection = this.link.current?.connection;
    // The first revision has completions, but no capability for them.
    if (!connection || !(connection.declares('completions') || connection.handshake.revision < '2025'))
      return [];
    const typed = withoutSecrets({ ...command.arguments, [argument]: value }, undefined);
    if (!Object.hasOwn(typed, argument)) return [];
    delete typed[argument];
    const params = {
      ref: kind === 'prompt' ? { type: 'ref/prompt', name } : { type: 'ref/resource', uri: name },
      argument: { name: argument, value },
      context: { arguments: typed },
    };
    const reply = await connection.request('completion/complete', params, {
      timeoutMs: COMPLETION_TIMEOUT_MS,
    });
    const values = reply.kind === 'result' && valueAt(reply.result, ['completion', 'values']);
    return Array.isArray(values)
      ? values.filter((each) => typeof each === 'string').slice(0, MOST_COMPLETIONS)
      : [];
  }

  private toolOf({ kind, name }: Call): JsonObject | undefined {
    const tools = kind === 'tool' ? this.link.current?.catalog.tools : undefined;
    return tools?.filter(isObject).find((entry) => entry.name === name);
  }

  private async attempt(
    call: Call,
    listed: NonNullable<Link['current']>,
    signal: AbortSignal,
  ): Promise<CallOutcome> {
    const { id, kind, name, arguments: args } = call;
    const { connection } = listed;
    const tool = this.toolOf(call);
    if (!signal.aborted && kind === 'tool' && !(await this.consent.allows(listed, name, args)))
      return notSent('You did not allow the call.');
    const faults = (tool && (await describeFaults(tool.inputSchema, args))) ?? [];
    if (signal.aborted) return notSent('You cancelled the call.');
    this.context.emit({ type: 'sending', id, faults });

    const reply = await patiently(connection, signal, (options) => {
      const watched = { ...options, onProgress: this.progressOf(id) };
      if (kind === 'tool') return connection.callTool(tool ?? { name }, args, watched);
      if (kind === 'prompt') return connection.request('prompts/get', { name, arguments: args }, watched);
      const uri = kind === 'template' ? expandTemplate(name, args) : name;
      return connection.request('resources/read', { uri }, watched);
    });
    if (signal.aborted)
      return { status: 'cancelled', message: 'You cancelled the call.', blocks: [], seq: reply.sent.seq };
    return outcomeOf(reply, tool?.outputSchema, this.context.redact);
  }

  private progressOf(id: string): (params: Json | undefined) => void {
    let last = -Infinity;
    return (params) => {
      const [progress, total, message] = ['progress', 'total', 'message'].map((key) => member(params, key));
      if (typeof progress !== 'number' || performance.now() - last < PROGRESS_PAUSE_MS) return;
      last = performance.now();
      this.context.emit({
        type: 'progress',
        id,
        progress,
        total: typeof total === 'number' ? total : undefined,
        message: typeof message === 'string' ? message : undefined,
      });
    };
  }
}

/** Waits as a host would, and tells the server if the request is given up. */
async function patiently(
  connection: Connection,
  signal: AbortSignal,
  send: (options: RequestOptions) => Promise<Reply>,
): Promise<Reply> {
  const reply = await send({ timeoutMs: CALL_TIMEOUT_MS, maxTotalMs: Infinity, signal });
  if (reply.kind === 'lost' && (reply.cause === 'cancelled' || reply.cause === 'timeout'))
    void connection.cancel({ id: Number(reply.sent.message?.id), abandon() {} }, reply.cause);
  return reply;
}
