import type { JobContext } from '../../formats/job.ts';
import { member, type Json, type JsonObject } from '../../formats/json.ts';
import type { SessionCommand } from '../../formats/session.ts';
import type { Answer, Answerer } from '../../mcp/server-requests.ts';
import { describeFaults } from './outcome.ts';
import { withoutSecrets } from './secret-arguments.ts';

const MOST_OPEN = 10;

interface Open {
  schema?: Json;
  url?: string;
  settle(result: JsonObject): void;
}

const refusal = (message: string): Answer => ({ error: { code: -32602, message } });

/** The server's elicitation requests, each waiting for the user. */
export class Questions {
  private readonly open = new Map<number, Open>();
  private last = 0;

  constructor(private readonly context: JobContext) {}

  readonly answerer: Answerer = (method, params, unwanted) => {
    if (method !== 'elicitation/create') return undefined;
    if (this.open.size >= MOST_OPEN)
      return refusal(`${MOST_OPEN} requests are waiting for the user already.`);
    const message = member(params, 'message');
    if (typeof message !== 'string') return refusal('"message" must be a string.');
    if (member(params, 'mode') !== 'url')
      return this.ask(message, { schema: member(params, 'requestedSchema') ?? {} }, unwanted);
    const url = String(member(params, 'url'));
    if (!/^https?:/i.test(url) || !URL.canParse(url))
      return refusal('"url" must be an http or https address.');
    // Parsed, so that a host in look-alike letters is shown as what it is.
    return this.ask(message, { url: new URL(url).href }, unwanted);
  };

  /** Yields where the content misses the schema, in which case the question stays open. */
  async answer({
    question,
    action,
    content = {},
  }: SessionCommand & { type: 'answer' }): Promise<string[] | void> {
    const open = this.open.get(question);
    if (!open || action !== 'accept') return open?.settle({ action });
    if (open.url === undefined) {
      withoutSecrets(content, open.schema, this.context.keepSecret);
      const faults = await describeFaults(open.schema, content);
      return faults?.length ? faults : open.settle({ action, content });
    }
    if (await this.context.host.openBrowser({ url: open.url })) open.settle({ action });
  }

  cancelAll(): void {
    for (const { settle } of this.open.values()) settle({ action: 'cancel' });
  }

  private ask(message: string, what: Omit<Open, 'settle'>, unwanted?: AbortSignal): Promise<Answer> {
    const question = ++this.last;
    return new Promise((resolve) => {
      const settle = (result: JsonObject): void => {
        if (this.open.delete(question)) this.context.emit({ type: 'answered', question });
        resolve({ result });
      };
      this.open.set(question, { ...what, settle });
      this.context.emit({ type: 'question', question, message, ...what });
      unwanted?.addEventListener('abort', () => settle({ action: 'cancel' }), { once: true });
    });
  }
}
