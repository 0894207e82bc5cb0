import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../formats/errors.ts';
import type { JobContext, ServerRequest } from '../../formats/job.ts';
import { valueAt } from '../../formats/json.ts';
import { toolTokens } from '../../lint/tokens.ts';
import type { Connection } from '../../mcp/connection.ts';
import { quoteLastWords } from '../../mcp/failed-handshake.ts';
import { listCatalog } from '../../mcp/listing.ts';
import type { Answerer } from '../../mcp/server-requests.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import type { ListedServer, LiveServer } from '../live-server.ts';
import { watchCode } from './code-changes.ts';

const CAPABILITIES = { elicitation: { form: {}, url: {} } };
const LISTS = ['tools', 'resources', 'prompts'];
/** Servers announce each added tool by itself. */
const RELIST_PAUSE_MS = 100;
/** The most that a timer takes. */
const LISTEN_MS = 2 ** 31 - 1;

/** The session's one connection, made anew whenever it is needed and gone. */
export class Link {
  /** Only while the server is up. */
  current?: ListedServer;
  private turn: Promise<unknown> = Promise.resolve();
  private changedFile?: () => Promise<string | undefined>;

  constructor(
    private readonly server: LiveServer,
    private readonly request: ServerRequest,
    private readonly context: JobContext,
    private readonly answer: Answerer,
  ) {}

  /** The server, running its newest code. If it does not start, a `link` event has said why. */
  ready(): Promise<ListedServer | undefined> {
    return this.inTurn(async () => {
      const file = await this.changedFile?.();
      if (file === undefined) return this.current ?? this.connect();
      return this.rebuild(`Restarted, since ${file} has changed.`);
    });
  }

  async refresh(): Promise<void> {
    if (this.current) await this.ready();
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  private async rebuild(why: string): Promise<ListedServer | undefined> {
    const { current } = this;
    this.current = undefined;
    await current?.connection.session.close();
    this.server.forgetBuild();
    return this.connect(why);
  }

  private async connect(why?: string): Promise<ListedServer | undefined> {
    const { server, context } = this;
    context.emit({ type: 'link', state: 'connecting' });
    const noticed = this.noticeChanges();
    try {
      await server.build();
      this.changedFile = watchCode(this.request.root, server.target);
      const listed = await server.start(undefined, {
        capabilities: CAPABILITIES,
        answer: this.answer,
        onEnd: () => this.noteLoss(),
      });
      this.current = listed;
      this.announce(listed);
      context.emit({ type: 'link', state: 'connected', message: why });
      this.follow(listed, noticed());
      this.noteLoss();
      return listed;
    } catch (error) {
      if (!(error instanceof StartFailure || error instanceof InputError)) throw error;
      const { remedy, evidence } = error as Partial<StartFailure>;
      context.emit({ type: 'link', state: 'failed', message: error.message, remedy, evidence });
      return undefined;
    }
  }

  private announce({ catalog }: ListedServer): void {
    this.context.emit({ type: 'listed', catalog, tokens: catalog.tools.map(toolTokens) });
  }

  /** Whether a list has changed since now. Some servers add tools just after the handshake. */
  private noticeChanges(): () => boolean {
    let changed = false;
    this.server.connector.observe(({ message }) => (changed ||= isListChange(message?.method)));
    return () => changed;
  }

  private noteLoss(): void {
    const session = this.current?.connection.session;
    if (!session?.ended || this.context.signal.aborted) return;
    this.current = undefined;
    const evidence = session.lastWords();
    const message = `The server ${session.ended.message}.${quoteLastWords(evidence)}`;
    this.context.emit({ type: 'link', state: 'lost', message, evidence });
    void session.close();
  }

  private follow(listed: ListedServer, isStale: boolean): void {
    const { connection } = listed;
    let isListing = false;
    const relist = async (): Promise<void> => {
      isStale = true;
      if (isListing) return;
      isListing = true;
      while (isStale && this.current === listed) {
        await sleep(RELIST_PAUSE_MS);
        isStale = false;
        const { catalog, listings } = await listCatalog(connection);
        const isSame = JSON.stringify(catalog) === JSON.stringify(listed.catalog);
        if (isSame || listings.tools.pages[0]?.kind === 'lost' || this.current !== listed) continue;
        listed.catalog = catalog;
        this.announce(listed);
      }
      isListing = false;
    };
    const tryRelisting = (): void =>
      void relist().catch((error: Error) => this.context.emit({ type: 'note', text: error.message }));
    connection.session.observe(({ message }) => isListChange(message?.method) && tryRelisting());
    if (isStale) tryRelisting();
    listen(connection);
  }
}

function isListChange(method: unknown): boolean {
  return LISTS.some((list) => method === `notifications/${list}/list_changed`);
}

/** In the stateless revision, changes are told only on a request that stays open. */
function listen(connection: Connection): void {
  const { modern, capabilities } = connection.handshake;
  const lists = LISTS.filter((list) => valueAt(capabilities, [list, 'listChanged']) === true);
  if (!modern || lists.length === 0) return;
  const notifications = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
  connection.open('subscriptions/listen', { notifications }, { timeoutMs: LISTEN_MS });
}
