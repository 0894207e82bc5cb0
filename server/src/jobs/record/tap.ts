import { PassThrough, type Readable } from 'node:stream';
import { messageOf } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import { isObject, member, valueAt, type Json, type JsonObject } from '../../formats/json.ts';
import { exceedsDepth, MAX_DEPTH, tooLarge } from '../../formats/limits.ts';
import { clip } from '../../formats/words.ts';
import { kindOf, labelOf, splitPieces, type Frame, type Piece } from '../../mcp/frame.ts';
import { LineReader } from '../../mcp/line-reader.ts';
import { maskSecrets } from '../payload-secrets.ts';
import { MASK } from '../redactor.ts';
import { withoutSecrets } from '../session/secret-arguments.ts';

const NOISE_LENGTH = 4000;
const MOST_PENDING = 10_000;
const DECLARES_A_SECRET = /"writeOnly":true|"format":"password"/;
const MODERN_META = 'io.modelcontextprotocol/';

type Direction = Frame['direction'];

interface Request {
  label: string;
  at: number;
  protocol?: Json;
}

/** Turns a copy of what passes between a host and a server into events. Nothing that it meets can stop either. */
export class Tap {
  /** Each side numbers its own requests. */
  private readonly pending = { sent: new Map<string, Request>(), received: new Map<string, Request>() };
  /** Of the tools whose schema marks an argument as secret. */
  private readonly schemas = new Map<Json | undefined, Json | undefined>();
  private isConnected = false;

  constructor(
    private readonly context: JobContext,
    private readonly name: string | undefined,
  ) {}

  /** The server owes the host an answer. */
  get isAwaited(): boolean {
    return [...this.pending.sent.values()].some(({ label }) => label !== 'subscriptions/listen');
  }

  frames(stream: Readable, direction: Direction): void {
    this.listen(stream, (lines) => {
      for (const line of lines)
        if (line.trim()) for (const piece of splitPieces(line)) this.frame(piece, direction);
    });
  }

  stderr(stream: Readable): void {
    this.listen(stream, (lines) =>
      this.context.emit({ type: 'stderr', session: 1, text: maskSecrets(lines.join('\n')) }),
    );
  }

  private listen(stream: Readable, take: (lines: string[]) => unknown): void {
    // The reader decodes its stream, so it gets a copy.
    const copy = new PassThrough();
    stream.on('data', (chunk: Buffer) => copy.write(chunk)).once('end', () => copy.end());
    const note = (error: unknown): unknown =>
      this.context.emit({ type: 'note', text: `Passed on, but not recorded: ${messageOf(error)}` });
    const guarded = (lines: string[]): void => {
      try {
        take(lines);
      } catch (error) {
        note(error);
      }
    };
    void new LineReader(copy, guarded, () => note(tooLarge('A line')));
  }

  private frame({ text, message }: Piece, direction: Direction): void {
    const { context, pending } = this;
    const common = { type: 'frame', session: 1, direction } as const;
    if (!message || exceedsDepth(message, MAX_DEPTH * 2)) {
      const shown = clip(maskSecrets(text.slice(0, NOISE_LENGTH * 2)), NOISE_LENGTH);
      return void context.emit({ ...common, kind: 'noise', label: '', text: shown });
    }
    const [kind, id, now] = [kindOf(message), JSON.stringify(message.id), performance.now()];
    let request: Request | undefined;
    if (kind === 'request') {
      const protocol = valueAt(message.params, ['_meta', `${MODERN_META}protocolVersion`]);
      if (pending[direction].size < MOST_PENDING)
        pending[direction].set(id, { label: labelOf(message), at: now, protocol });
    } else if (kind !== 'notification') {
      const asked = pending[direction === 'sent' ? 'received' : 'sent'];
      request = asked.get(id);
      asked.delete(id);
    } else if (message.method === 'notifications/cancelled') {
      pending[direction].delete(JSON.stringify(member(message.params, 'requestId')));
    }
    // The host's secrets are looked for from now on. A server's may be endless, and are masked where they stand.
    const masked = maskSecrets(
      this.withoutDeclared(message),
      direction === 'sent' ? context.keepSecret : undefined,
    );
    context.emit({
      ...common,
      kind,
      label: request?.label ?? labelOf(message),
      text: masked === message ? text : JSON.stringify(masked),
      duration_ms: request && Math.round(now - request.at),
    });
    if (request && kind === 'result' && direction === 'received') this.learn(request, message.result);
  }

  private withoutDeclared(message: JsonObject): JsonObject {
    const { method, params } = message;
    if (method !== 'tools/call' || !isObject(params) || !isObject(params.arguments)) return message;
    const schema = this.schemas.get(params.name);
    if (schema === undefined) return message;
    const args = withoutSecrets(params.arguments, schema, this.context.keepSecret, MASK);
    return { ...message, params: { ...params, arguments: args } };
  }

  private learn({ label, protocol }: Request, result: Json | undefined): void {
    const tools = label === 'tools/list' ? member(result, 'tools') : undefined;
    for (const tool of Array.isArray(tools) ? tools : []) {
      const schema = member(tool, 'inputSchema');
      if (DECLARES_A_SECRET.test(JSON.stringify(schema))) this.schemas.set(member(tool, 'name'), schema);
    }
    if (this.isConnected) return;
    const info = member(result, 'serverInfo') ?? valueAt(result, ['_meta', `${MODERN_META}serverInfo`]);
    const [name, version] = [this.name ?? member(info, 'name'), member(info, 'version')];
    if (typeof name !== 'string') return;
    this.isConnected = true;
    const spoken = member(result, 'protocolVersion') ?? protocol;
    this.context.emit({
      type: 'connected',
      server: {
        name,
        version: typeof version === 'string' ? version : undefined,
        protocol: typeof spoken === 'string' ? spoken : 'unknown',
        transport: 'stdio',
      },
    });
  }
}
