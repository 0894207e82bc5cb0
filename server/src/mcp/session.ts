import type { Evidence } from '../formats/finding.ts';
import type { JobContext } from '../formats/job.ts';
import { member, type Json, type JsonObject } from '../formats/json.ts';
import { seconds } from '../formats/words.ts';
import type { Channel, ChannelListener, HttpReply, Loss } from './channel.ts';
import {
  kindOf,
  labelOf,
  outcomeOf,
  splitPieces,
  type Frame,
  type Outcome,
  type Piece,
  type Reply,
} from './frame.ts';
import { LastWords } from './last-words.ts';
import { REPLACEMENT } from './line-reader.ts';
import { answerByDefault, type Answer, type Answerer } from './server-requests.ts';

const DEFAULT_TIMEOUT_MS = 15_000;
const HUMAN_MS = 200;

export interface RequestOptions {
  timeoutMs?: number;
  /** Each progress notification for the request starts its time-out anew, up to this total. */
  maxTotalMs?: number;
  /** Over HTTP: these replace any others of the same name. */
  headers?: Record<string, string>;
  /** Does what `abandon` does. */
  signal?: AbortSignal;
  /** Takes the `params` of each progress notification. It needs `maxTotalMs`. */
  onProgress?(params: Json | undefined): void;
}

export interface OpenRequest {
  id: number;
  reply: Promise<Reply>;
  /** Stops waiting, and over HTTP ends the request's stream. It sends no notification. */
  abandon(): void;
}

export interface SessionOptions {
  /** Answers a request from the server; where it returns nothing, the default answer goes out. */
  answer?: Answerer;
  /** May be called more than once. */
  onEnd?(loss: Loss): void;
}

interface Exchange {
  sent: Frame;
  sentAt: number;
  answered?: boolean;
  status?: number;
  /** Both are present only while somebody waits. */
  settle?: (outcome: Outcome) => void;
  extend?: () => void;
  onProgress?: RequestOptions['onProgress'];
}

/**
 * JSON-RPC over one channel, with every frame emitted as it is. It takes whatever it can make sense of,
 * so that one fault does not hide the next, and a request never rejects.
 */
export class Session {
  readonly channel: Channel;
  /** Why the session is over, once it is. */
  ended?: Loss;
  private readonly observers = new Set<(frame: Frame) => void>();
  private readonly exchanges = new Map<string, Exchange>();
  /** The server's own requests that have no answer yet, by id. */
  private readonly unanswered = new Map<string, AbortController>();
  private readonly words = new LastWords();
  private lastId = 0;

  constructor(
    readonly number: number,
    open: (listener: ChannelListener) => Channel,
    private readonly context: JobContext,
    private readonly options: SessionOptions = {},
  ) {
    this.channel = open({
      text: (text, http) => splitPieces(text).forEach((piece) => this.receive(piece, http)),
      stderr: (lines) => {
        const text = context.redact(lines.join('\n'));
        this.words.add('stderr', text.split('\n'), context.emit({ type: 'stderr', session: number, text }));
      },
      http: (method, url, { status, posted }) => {
        context.emit({ type: 'http', session: number, method, url, status });
        const exchange = this.exchangeOf(posted);
        if (exchange) exchange.status = status;
      },
      unanswered: (message, loss) => this.exchangeOf(message)?.settle?.({ kind: 'lost', ...loss }),
      closed: (loss) => this.end(loss),
    });
  }

  /** Calls back for each frame in either direction, until the returned function is called. */
  observe(observer: (frame: Frame) => void): () => void {
    this.observers.add(observer);
    return () => void this.observers.delete(observer);
  }

  /** Sends `params` exactly as given. */
  open(method: string, params?: JsonObject, options: RequestOptions = {}): OpenRequest {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, maxTotalMs = timeoutMs, headers, onProgress } = options;
    const id = ++this.lastId;
    const message = { jsonrpc: '2.0', id, method, params };
    const text = JSON.stringify(message);
    const sent = this.record('sent', { text, message });
    const exchange: Exchange = { sent, sentAt: performance.now(), onProgress };
    this.exchanges.set(String(id), exchange);
    const stream = this.channel.transport === 'http' ? new AbortController() : undefined;

    const reply = new Promise<Reply>((resolve) => {
      const elapsed = (): number => performance.now() - exchange.sentAt;
      let timer: NodeJS.Timeout | undefined;
      const waitFor = (ms: number): void => {
        clearTimeout(timer);
        timer = setTimeout(() => {
          if (this.unanswered.size > 0 || this.channel.waitsForUser?.()) return waitFor(timeoutMs);
          exchange.settle?.({
            kind: 'lost',
            cause: 'timeout',
            message: `did not answer within ${seconds(maxTotalMs > timeoutMs ? elapsed() : timeoutMs)}`,
          });
        }, ms);
      };
      exchange.extend = () => waitFor(Math.min(timeoutMs, maxTotalMs - elapsed()));
      exchange.settle = (outcome) => {
        clearTimeout(timer);
        exchange.settle = exchange.extend = exchange.onProgress = undefined;
        if (outcome.kind === 'lost') stream?.abort();
        resolve({ ...outcome, sent: exchange.sent, ms: elapsed(), status: exchange.status });
      };
      waitFor(timeoutMs);
    });
    if (this.ended) exchange.settle?.({ kind: 'lost', ...this.ended });
    else void this.channel.send(message, text, { signal: stream?.signal, headers });
    const abandon = (): void =>
      exchange.settle?.({ kind: 'lost', cause: 'cancelled', message: 'was not waited for' });
    options.signal?.addEventListener('abort', abandon, { once: true });
    return { id, reply, abandon };
  }

  /** The id that the next request gets, which also serves as its progress token. */
  get nextId(): number {
    return this.lastId + 1;
  }

  /** Yields the HTTP status, if there was one. */
  notify(method: string, params?: JsonObject): Promise<number | undefined> {
    return this.send({ jsonrpc: '2.0', method, params });
  }

  /** What the server last said on stderr, or as noise. */
  lastWords(): Evidence[] {
    return this.words.evidence();
  }

  async close(): Promise<void> {
    this.end({ cause: 'cancelled', message: 'was stopped' });
    await this.channel.close();
  }

  private async send(message: JsonObject): Promise<number | undefined> {
    if (this.ended) return undefined;
    const text = JSON.stringify(message);
    this.record('sent', { text, message });
    return this.channel.send(message, text);
  }

  private end(loss: Loss): void {
    this.ended ??= loss;
    for (const request of this.unanswered.values()) request.abort();
    this.options.onEnd?.(this.ended);
    for (const exchange of this.exchanges.values()) exchange.settle?.({ kind: 'lost', ...this.ended });
  }

  private exchangeOf(request: JsonObject | undefined): Exchange | undefined {
    return kindOf(request) === 'request' ? this.exchanges.get(String(request?.id)) : undefined;
  }

  private receive(piece: Piece, http?: HttpReply): void {
    const { message } = piece;
    const kind = kindOf(message);
    if (!message) {
      const { seq, text } = this.record('received', piece, http);
      this.words.add(http ? 'http' : 'stdout', text.split('\n'), seq);
    } else if (kind === 'request') {
      this.record('received', piece, http);
      void this.serve(message);
    } else if (kind === 'notification') {
      this.record('received', piece, http);
      if (message.method === 'notifications/cancelled')
        this.unanswered.get(keyOf(member(message.params, 'requestId')))?.abort();
      if (message.method !== 'notifications/progress') return;
      const exchange = this.exchanges.get(keyOf(member(message.params, 'progressToken')));
      exchange?.extend?.();
      exchange?.onProgress?.(message.params);
    } else {
      // An HTTP error often has no id, but can only be about the request that was posted.
      const exchange =
        this.exchanges.get(keyOf(message.id)) ??
        (kind === 'error' ? this.exchangeOf(http?.posted) : undefined);
      const frame = this.record('received', piece, http, exchange);
      if (exchange) exchange.answered = true;
      exchange?.settle?.(outcomeOf(frame));
    }
  }

  /** The same for a request that comes as a frame and one that comes inside a result. */
  async answer(method: string, params: Json | undefined, unwanted?: AbortSignal): Promise<Answer> {
    return (await this.options.answer?.(method, params, unwanted)) ?? answerByDefault(method);
  }

  /** The time that the user takes to answer is not the server's. */
  private async serve({ id, method, params }: JsonObject): Promise<void> {
    const request = new AbortController();
    this.unanswered.set(keyOf(id), request);
    const began = performance.now();
    const answer = await this.answer(String(method), params, request.signal);
    this.unanswered.delete(keyOf(id));
    // An answer that came at once buys no time, or a server could ping its way past every time-out.
    if (performance.now() - began > HUMAN_MS)
      for (const exchange of this.exchanges.values()) exchange.extend?.();
    if (!request.signal.aborted) await this.send({ jsonrpc: '2.0', id, ...answer });
  }

  private record(direction: Frame['direction'], piece: Piece, http?: HttpReply, exchange?: Exchange): Frame {
    const { message } = piece;
    const text = this.context.redact(piece.text);
    const kind = kindOf(message);
    const seq = this.context.emit({
      type: 'frame',
      session: this.number,
      direction,
      kind,
      label: labelOf(exchange?.sent.message ?? message),
      text,
      duration_ms: exchange && Math.round(performance.now() - exchange.sentAt),
    });
    const frame: Frame = {
      seq,
      direction,
      kind,
      text,
      message,
      request: exchange?.sent,
      repeated: exchange?.answered,
      http,
      garbled: direction === 'received' && this.channel.sawBadBytes?.() && text.includes(REPLACEMENT),
    };
    for (const observer of this.observers) observer(frame);
    return frame;
  }
}

/** An id that comes back as "1" for 1 still finds its request; the battery names that fault. */
function keyOf(id: Json | undefined): string {
  return typeof id === 'object' ? '' : String(id);
}
