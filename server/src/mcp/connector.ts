import type { JobContext, ServerRequest } from '../formats/job.ts';
import type { JsonObject } from '../formats/json.ts';
import { LEGACY_REVISIONS, MODERN_REVISION } from '../formats/names.ts';
import type { Launch } from '../formats/target.ts';
import type { Channel, ChannelListener } from './channel.ts';
import { Connection } from './connection.ts';
import type { Frame, Reply } from './frame.ts';
import { explainFailedHandshake } from './failed-handshake.ts';
import {
  legacyHandshake,
  modernHandshake,
  sendDiscover,
  sendInitialize,
  type Handshake,
} from './handshake.ts';
import type { SignIn } from './oauth.ts';
import { Session, type SessionOptions } from './session.ts';
import { openStdio } from './stdio-channel.ts';
import { settledWithin } from './wait.ts';

const START_TIMEOUT_MS = 25_000;
/** An older server may ignore `server/discover`; after this long it is sent `initialize` as well. */
const DISCOVER_PATIENCE_MS = 1000;
const NOT_STREAMABLE_STATUSES = [400, 404, 405];

export interface ConnectOptions extends SessionOptions {
  /** The client's. None by default. */
  capabilities?: JsonObject;
  /** The revision to ask for. By default, that of the job's first connection. */
  protocol?: string;
}

/** Opens a job's connections to its server, and closes them all. On stdio each is a process of its own. */
export class Connector {
  /** How the server took `server/discover`, with its last words if that ended it. */
  discovery?: { reply: Reply; session: Session };
  private readonly sessions: Session[] = [];
  private readonly observers: ((frame: Frame, session: Session) => void)[] = [];
  private readonly timeoutMs: number;
  private protocol?: string;
  private signIn?: SignIn;
  private closed = false;

  constructor(
    private launch: Launch,
    private readonly context: JobContext,
    { protocol, startTimeoutMs = START_TIMEOUT_MS }: Pick<ServerRequest, 'protocol' | 'startTimeoutMs'> = {},
  ) {
    this.protocol = protocol;
    this.timeoutMs = startTimeoutMs;
    context.signal.addEventListener('abort', () => void this.close(), { once: true });
  }

  /** Calls back for each frame of every session from now on. */
  observe(observer: (frame: Frame, session: Session) => void): void {
    this.observers.push(observer);
  }

  /** A fresh session on which nothing has been sent. */
  async open(options?: SessionOptions): Promise<Session> {
    const openChannel = await this.channelOpener();
    this.context.signal.throwIfAborted();
    if (this.closed) throw new Error('The job has ended.');
    const session = new Session(this.sessions.length + 1, openChannel, this.context, options);
    this.sessions.push(session);
    session.observe((frame) => this.observers.forEach((observer) => observer(frame, session)));
    return session;
  }

  /** A fresh session after its handshake. Throws a `StartFailure` if there is none to be had. */
  async connect(options: ConnectOptions = {}): Promise<Connection> {
    const { capabilities = {}, protocol = this.protocol } = options;
    const session = await this.open(options);
    const outcome = await (protocol
      ? this.greet(session, protocol, capabilities)
      : this.negotiate(session, capabilities));
    this.context.signal.throwIfAborted();
    if (outcome === 'again') {
      await session.close();
      return this.connect(options);
    }
    if ('kind' in outcome) {
      const failure = explainFailedHandshake(outcome, session);
      await session.close();
      return this.tryOlderTransport(outcome, options, failure);
    }
    this.protocol ??= outcome.modern ? MODERN_REVISION : LEGACY_REVISIONS[0];
    if (!outcome.modern) {
      session.channel.setProtocol?.(outcome.revision);
      await settledWithin(session.notify('notifications/initialized'), DISCOVER_PATIENCE_MS);
    }
    return new Connection(session, outcome, capabilities);
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.sessions.map((session) => session.close()));
  }

  private async greet(
    session: Session,
    revision: string,
    capabilities: JsonObject,
  ): Promise<Handshake | Reply> {
    if (revision === MODERN_REVISION) {
      const reply = await sendDiscover(session, capabilities, this.timeoutMs).reply;
      return modernHandshake(reply) ?? reply;
    }
    const reply = await sendInitialize(session, revision, capabilities, this.timeoutMs).reply;
    return legacyHandshake(reply, revision) ?? reply;
  }

  /** Finds the server's era. "again": it is known now, but this session cannot be used for it. */
  private async negotiate(session: Session, capabilities: JsonObject): Promise<Handshake | Reply | 'again'> {
    const [newestLegacy] = LEGACY_REVISIONS;
    if (session.channel.transport === 'sse') return this.greet(session, newestLegacy, capabilities);
    const discover = sendDiscover(session, capabilities, this.timeoutMs);
    const prompt = await settledWithin(discover.reply, DISCOVER_PATIENCE_MS);
    const modern = prompt && modernHandshake(prompt);
    if (prompt) this.discovery = { reply: prompt, session };
    if (modern) return modern;
    if (prompt?.kind === 'lost' && ['unreachable', 'unauthorized'].includes(prompt.cause)) return prompt;

    const legacy = await this.greet(session, newestLegacy, capabilities);
    const failed = 'kind' in legacy;
    if (!failed) discover.abandon();
    const reply = await discover.reply;
    this.discovery = { reply, session };
    const late = modernHandshake(reply);
    if (late && failed) return late;
    // A slow server of both eras has now been told both, and some older ones exit on an early request.
    const exitedOnDiscover = failed && legacy.kind === 'lost' && legacy.cause === 'closed';
    if (!late && !exitedOnDiscover) return legacy;
    this.protocol = late ? MODERN_REVISION : newestLegacy;
    return 'again';
  }

  private async tryOlderTransport(
    refusal: Reply,
    options: ConnectOptions,
    failure: Error,
  ): Promise<Connection> {
    const { launch } = this;
    const speaksMcp = refusal.kind !== 'lost';
    if (launch.transport !== 'http' || speaksMcp || !NOT_STREAMABLE_STATUSES.includes(refusal.status ?? 0))
      throw failure;
    this.launch = { ...launch, transport: 'sse' };
    this.discovery = undefined;
    try {
      return await this.connect(options);
    } catch {
      this.launch = launch;
      throw failure;
    }
  }

  private async channelOpener(): Promise<(listener: ChannelListener) => Channel> {
    const { launch, context } = this;
    if (launch.transport === 'stdio') return (listener) => openStdio(launch, listener, context);
    const [{ HttpChannel }, { SignIn }] = await Promise.all([
      import('./http-channel.ts'),
      import('./oauth.ts'),
    ]);
    const hasOwnToken = Object.keys(launch.headers).some((name) => name.toLowerCase() === 'authorization');
    if (!hasOwnToken) this.signIn ??= new SignIn(launch, context);
    return (listener) => new HttpChannel(launch, listener, context, this.signIn);
  }
}
