import {
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type JSONRPCMessage,
  type Transport as SdkTransport,
} from '@modelcontextprotocol/client';
import { messageOf } from '../formats/errors.ts';
import type { JobContext } from '../formats/job.ts';
import type { JsonObject } from '../formats/json.ts';
import type { HttpLaunch } from '../formats/target.ts';
import { quoting } from '../formats/words.ts';
import type { Channel, ChannelListener, HttpReply, Loss, SendOptions } from './channel.ts';
import { tapBody } from './http-tap.ts';
import type { SignIn } from './oauth.ts';

const GOODBYE_MS = 1000;

interface Outgoing extends SendOptions {
  message: JsonObject;
  reply?: HttpReply;
}

/** The SDK's transports do headers, sessions, resumption and redirects; the frames come from our tap. */
export class HttpChannel implements Channel {
  readonly transport: 'http' | 'sse';
  private readonly sdk: StreamableHTTPClientTransport | SSEClientTransport;
  private readonly started: Promise<void>;
  /** By body, which is all that the SDK hands on to `fetch`. */
  private readonly outgoing = new Map<unknown, Outgoing>();
  private everAnswered = false;

  constructor(
    private readonly launch: HttpLaunch,
    private readonly listener: ChannelListener,
    private readonly context: JobContext,
    private readonly signIn?: SignIn,
  ) {
    this.transport = launch.transport;
    const Sdk = launch.transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
    this.sdk = new Sdk(new URL(launch.url), {
      fetch: (url, init) => this.fetch(new URL(url), init),
      authProvider: signIn,
    });
    this.started = this.sdk.start();
    this.started.catch(() => {}); // Reported by the first `send`.
  }

  async send(message: JsonObject, text: string, options: SendOptions = {}): Promise<number | undefined> {
    const outgoing: Outgoing = { message, ...options };
    const unanswered = (loss: Loss): void => this.listener.unanswered(message, loss);
    this.outgoing.set(text, outgoing);
    try {
      await this.started;
      await (this.sdk as SdkTransport).send(message as JSONRPCMessage, {
        requestSignal: options.signal,
        onRequestStreamEnd: () =>
          unanswered({ cause: 'closed', message: 'ended the event stream without a reply' }),
      });
      if (this.transport === 'http' && outgoing.reply?.contentType.startsWith('application/json')) {
        unanswered({
          cause: 'http',
          message: `answered HTTP ${outgoing.reply.status} with no reply to the request`,
        });
      }
    } catch (error) {
      unanswered(this.explain(error, outgoing.reply));
    } finally {
      this.outgoing.delete(text);
    }
    return outgoing.reply?.status;
  }

  hasSession(): boolean {
    return this.sdk instanceof StreamableHTTPClientTransport && this.sdk.sessionId !== undefined;
  }

  waitsForUser(): boolean {
    return this.signIn?.inProgress ?? false;
  }

  setProtocol(revision: string): void {
    this.sdk.setProtocolVersion(revision);
  }

  async close(): Promise<void> {
    if (this.sdk instanceof StreamableHTTPClientTransport) {
      const timer = setTimeout(() => void this.sdk.close(), GOODBYE_MS);
      await this.sdk.terminateSession().catch(() => {}); // Ending the session is a courtesy.
      clearTimeout(timer);
    }
    await this.sdk.close();
  }

  private async fetch(url: URL, init: RequestInit = {}): Promise<Response> {
    const { method = 'GET', body } = init;
    const outgoing = this.outgoing.get(body);
    const headers = new Headers(init.headers);
    // Not through the SDK's `requestInit`, which would also send them to the authorization server.
    if (url.origin === new URL(this.launch.url).origin) {
      for (const [name, value] of Object.entries({ ...this.launch.headers, ...outgoing?.headers })) {
        headers.set(name, value);
      }
    }
    const response = await fetch(url, { ...init, headers });
    this.everAnswered = true;
    const sessionId = response.headers.get('mcp-session-id');
    if (sessionId) this.context.keepSecret(sessionId);

    const contentType = response.headers.get('content-type')?.toLowerCase() ?? '';
    const reply: HttpReply = { status: response.status, contentType, posted: outgoing?.message };
    if (outgoing) outgoing.reply = reply;
    this.listener.http(method, url.origin + url.pathname, reply);

    const isStream = method === 'GET' && response.ok && contentType.startsWith('text/event-stream');
    const isRetried =
      (response.status === 401 && this.signIn) || (response.status >= 300 && response.status < 400);
    if (!isStream && (!outgoing || isRetried)) return response;
    return tapBody(response, reply, this.listener, () => {
      // On the older transport every reply comes over this one stream.
      if (isStream && this.transport === 'sse')
        this.listener.closed({ cause: 'closed', message: 'ended its event stream' });
    });
  }

  private explain(error: unknown, reply?: HttpReply): Loss {
    const status = reply?.status ?? (error instanceof SseError ? error.code : undefined);
    if (error instanceof UnauthorizedError || status === 401) {
      const detail =
        error instanceof SdkHttpError || error instanceof SseError
          ? ''
          : quoting(messageOf(error).replace(/\.$/, ''));
      return {
        cause: 'unauthorized',
        message: `refused the request with HTTP 401${detail}`,
      };
    }
    if (status !== undefined && status >= 300 && status < 400) {
      return {
        cause: 'http',
        message: `redirected to another origin (HTTP ${status}), where no request is sent`,
      };
    }
    const network = error instanceof Error && error.cause instanceof Error ? error.cause : undefined;
    if (status !== undefined && !network) {
      const kind = reply?.contentType ? ` (${reply.contentType})` : '';
      return { cause: 'http', message: `answered HTTP ${status}${kind} with no reply to the request` };
    }
    const detail = network ? network.message || (network as NodeJS.ErrnoException).code : messageOf(error);
    return this.everAnswered
      ? { cause: 'closed', message: `dropped the connection${quoting(`${detail}`)}` }
      : { cause: 'unreachable', message: `could not be reached at ${this.launch.url}: ${detail}` };
  }
}
