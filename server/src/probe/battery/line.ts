import { setTimeout as sleep } from 'node:timers/promises';
import type { Evidence } from '../../formats/finding.ts';
import { valueAt } from '../../formats/json.ts';
import type { Connection } from '../../mcp/connection.ts';
import type { Connector } from '../../mcp/connector.ts';
import type { Reply } from '../../mcp/frame.ts';
import type { RequestOptions } from '../../mcp/session.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { settledWithin } from '../../mcp/wait.ts';
import { Turns } from './turns.ts';

export interface Probe {
  /** A noun phrase: 'a call to get_book without "id"'. */
  what: string;
  /** After a few crashes or hangs on one kind, no more of it is sent. */
  kind: string;
  tool?: string;
  /** How long it may go without a reply or progress. */
  silentMs: number;
  /** How long it may take if it shows progress. */
  totalMs: number;
  /** It says that it takes long, so silence is no fault. */
  slow?: boolean;
  send(connection: Connection, options: RequestOptions): Promise<Reply>;
}

export interface Attempt {
  /** `hung`: no reply or progress in time. `frozen`: nor to anything else. `slow`: at work when we gave up. */
  fate: 'answered' | 'crashed' | 'hung' | 'frozen' | 'slow';
  reply: Reply;
  /** The same request, which got no reply while others were under way. */
  lostAmongOthers?: Reply;
}

export interface Crash {
  /** The one that does it alone, or else all that were under way. */
  probes: Probe[];
  alone: boolean;
  /** The last request, with its reply if the server went down after giving one. */
  reply: Reply;
  /** How the connection ended. */
  loss: Reply & { kind: 'lost' };
  lastWords: Evidence[];
}

const MISHAPS_PER_KIND = 4;
const SUSPECTS = 32;
const POLL_MS = 100;
/** We keep the time ourselves: only a reply to something else tells a hang from a busy machine. */
const NO_TIMEOUT = { timeoutMs: 2 ** 30 };

/** Sends probes over one connection at a time. When it breaks, finds the probe that did it, and goes on. */
export class Line {
  private readonly crashes: Crash[] = [];
  private unexplained?: Crash;
  private readonly mishaps = new Map<string, number>();
  private readonly turns = new Turns();
  private connection: Promise<Connection | undefined>;
  private readonly dropped = new WeakSet<Connection>();
  private readonly shared = new WeakSet<Connection>();
  private recent: Probe[] = [];
  private hangsAlone = false;

  constructor(
    first: Connection,
    private readonly connector: Connector,
    /** How long a healthy server may need for a trifle on this machine. */
    private readonly patienceMs: number,
  ) {
    this.connection = Promise.resolve(first);
  }

  /** Undefined if it was not sent: the server is gone, or has failed on too many of its kind. */
  async send(probe: Probe): Promise<Attempt | undefined> {
    const attempt = await this.turns.together(() => this.attempt(probe, false));
    if (attempt?.fate === 'hung' && probe.tool) return this.turns.alone(() => this.retryHung(probe, attempt));
    const isSuspect = attempt?.fate === 'crashed' || attempt?.fate === 'frozen';
    return isSuspect ? this.turns.alone(() => this.attempt(probe, true)) : attempt;
  }

  /** The connection in use, opened anew if need be. Undefined if the server does not come back. */
  async current(): Promise<Connection | undefined> {
    const pending = this.connection;
    const connection = await pending;
    if (!connection || !this.dropped.has(connection)) return connection;
    if (this.connection === pending) this.connection = this.reconnect(connection);
    return this.connection;
  }

  /** Call it last. A server may go down just after a reply, so recent probes are then tried one by one. */
  async findCrashes(): Promise<Crash[]> {
    const connection = await this.connection;
    const last = connection && !this.dropped.has(connection) && (await this.signOfLife(connection));
    if (last && isBroken(last)) this.noteCrash(connection, undefined, last, last);
    for (const probe of this.unexplained?.probes ?? []) {
      if (this.crashes.length === 0) await this.attempt(probe, true);
    }
    return this.crashes.length > 0 || !this.unexplained ? this.crashes : [this.unexplained];
  }

  /** Some servers lose a call that overlaps with another. After one true hang, no other is tried again. */
  private async retryHung(probe: Probe, hung: Attempt): Promise<Attempt> {
    const connection = this.hangsAlone ? undefined : await this.current();
    const again = connection && (await this.exchange(connection, { ...probe, silentMs: this.patienceMs }));
    if (again && again.reply.kind !== 'lost') return { ...again, lostAmongOthers: hung.reply };
    this.hangsAlone = true;
    return hung;
  }

  private async attempt(probe: Probe, alone: boolean): Promise<Attempt | undefined> {
    if ((this.mishaps.get(probe.kind) ?? 0) >= MISHAPS_PER_KIND) return undefined;
    let connection = await this.current();
    // What others have set off may still bring that process down.
    if (alone && connection && this.shared.has(connection)) {
      this.drop(connection);
      connection = await this.current();
    }
    if (!connection) return undefined;
    if (!alone) {
      this.shared.add(connection);
      this.recent = [...this.recent.slice(1 - SUSPECTS), probe];
    }
    const attempt = await this.exchange(connection, probe);
    const { reply } = attempt;

    let loss = isBroken(reply) ? reply : undefined;
    if (alone && !loss && attempt.fate === 'answered') {
      await sleep(POLL_MS);
      const after = await this.signOfLife(connection);
      if (isBroken(after)) loss = after;
    }
    if (loss) {
      this.noteCrash(connection, alone ? probe : undefined, reply, loss);
      // A reply that came before the crash can still be judged.
      if (loss === reply) attempt.fate = 'crashed';
    }
    if (attempt.fate === 'hung' || (alone && (loss || attempt.fate === 'frozen'))) {
      this.mishaps.set(probe.kind, (this.mishaps.get(probe.kind) ?? 0) + 1);
    }
    return attempt;
  }

  private async exchange(connection: Connection, probe: Probe): Promise<Attempt> {
    const { session } = connection;
    const id = session.nextId;
    const startedAt = performance.now();
    let progressAt: number | undefined;
    const stopObserving = session.observe(({ direction, message }) => {
      const isProgress = direction === 'received' && valueAt(message, ['params', 'progressToken']) === id;
      if (isProgress) progressAt = performance.now();
    });
    const deadline = (): number =>
      progressAt === undefined
        ? startedAt + probe.silentMs
        : Math.min(progressAt + probe.silentMs, startedAt + probe.totalMs);

    const stop = new AbortController();
    const pending = probe.send(connection, { ...NO_TIMEOUT, signal: stop.signal });
    let reply: Reply | undefined;
    while (!reply && performance.now() < deadline()) reply = await settledWithin(pending, POLL_MS);
    stopObserving();

    // A reply that was only held up, there or here, comes before the answer to this.
    const other = reply ? undefined : await Promise.race([pending, this.signOfLife(connection)]);
    reply ??= await settledWithin(pending, POLL_MS);
    if (reply)
      return { reply, fate: reply.kind === 'lost' && this.dropped.has(connection) ? 'frozen' : 'answered' };

    stop.abort();
    reply = await pending;
    const isFrozen = other?.kind === 'lost';
    if (isFrozen) this.drop(connection);
    else void connection.cancel({ id, abandon: () => {} }, 'The probe has timed out.');
    if (probe.slow || progressAt !== undefined) return { reply, fate: 'slow' };
    return { reply, fate: isFrozen ? 'frozen' : 'hung' };
  }

  /** Unlike ping, this is known to have been answered before. */
  private signOfLife(connection: Connection): Promise<Reply> {
    return connection.request('tools/list', undefined, { timeoutMs: this.patienceMs });
  }

  private noteCrash(
    connection: Connection,
    culprit: Probe | undefined,
    reply: Reply,
    loss: Crash['loss'],
  ): void {
    const crash = { reply, loss, lastWords: connection.session.lastWords() };
    if (culprit) this.crashes.push({ ...crash, probes: [culprit], alone: true });
    else this.unexplained ??= { ...crash, probes: this.recent, alone: false };
    this.drop(connection);
  }

  private drop(connection: Connection): void {
    this.dropped.add(connection);
    void connection.session.close();
  }

  private async reconnect(old: Connection): Promise<Connection | undefined> {
    // Its ports and locks must be free first.
    await old.session.close();
    return tryConnect(this.connector);
  }
}

function isBroken(reply: Reply): reply is Crash['loss'] {
  return reply.kind === 'lost' && (reply.cause === 'closed' || reply.cause === 'too-large');
}

export function tryConnect(connector: Connector): Promise<Connection | undefined> {
  return connector.connect().catch((error: unknown) => {
    if (error instanceof StartFailure) return undefined;
    throw error;
  });
}
