import { isObject, valueAt, type Json, type JsonObject } from '../../formats/json.ts';
import { objectOf, stringOf, uniqueKey, usageOf } from '../content.ts';
import { Conversation, OPEN_CONVERSATIONS, type CallSeen } from '../conversation.ts';
import type { Reader, Sink, Source } from '../episode.ts';
import { itemsIn, type Item } from './messages.ts';

const RESPONSES_ITEM = /^(?:message|reasoning|mcp_call|(?:function|custom_tool)_call(?:_output)?)$/;
const LONGEST_MARK = 300;

type Format = 'openai-chat' | 'openai-responses';

interface Thread {
  conversation: Conversation;
  /** A mark for each item so far. A later request that opens with the same ones is this conversation. */
  marks: string[];
  responseId?: string;
  /** Its last record was a request, whose reply may be the next record. */
  awaitsReply?: boolean;
}

/** A logged request, its reply, or both. */
interface Logged {
  format: Format;
  history: Item[];
  reply?: { items: Item[]; body: JsonObject };
  previousId?: string;
}

/** Chat Completions and Responses: whole conversations, logged requests and replies, or a message a line. */
export class OpenAiReader implements Reader {
  /** The latest last. They outlast a file, as some logs have a file for each request. */
  private readonly threads: Thread[] = [];
  private latest?: Thread;
  /** Who waits for each result. A request whose history was trimmed looks like a new conversation, and holds it. */
  private readonly askers = new Map<string, Conversation>();

  constructor(private readonly sink: Sink) {}

  read(record: JsonObject, file: string, line: number): Format | undefined {
    const message = record.type === 'response_item' ? objectOf(record.payload) : record;
    const isItem = typeof message.type === 'string' && RESPONSES_ITEM.test(message.type);
    if (isItem || typeof message.role === 'string') {
      const source = { format: isItem ? 'openai-responses' : 'openai-chat', file, line } as const;
      this.feed((this.latest ??= this.open(source)), itemsIn([message]), source);
      return source.format;
    }
    const logged = loggedIn(record);
    if (logged) this.readLogged(logged, { format: logged.format, file, line });
    return logged?.format;
  }

  endFile(): void {
    this.latest = undefined;
  }

  end(): void {
    for (const { conversation } of this.threads.splice(0)) conversation.end();
  }

  private readLogged({ history, reply, previousId }: Logged, source: Source): void {
    const marks = history.map(markOf);
    const isWhole = history[0]?.kind === 'request' && previousId === undefined;
    const known = isWhole ? this.extended(marks, reply !== undefined) : this.continued(history, previousId);
    const thread = (this.latest = known ?? this.open(source));
    this.threads.push(...this.threads.splice(this.threads.lastIndexOf(thread), 1));
    this.feed(thread, isWhole ? history.slice(thread.marks.length) : history, source);
    thread.awaitsReply = !reply;
    if (!reply) return;
    this.feed(thread, reply.items, source);
    const { id, model, usage } = reply.body;
    const counts = objectOf(usage);
    const cached = objectOf(counts.prompt_tokens_details ?? counts.input_tokens_details).cached_tokens;
    thread.responseId = stringOf(id);
    thread.conversation.charge(
      stringOf(model),
      usageOf(
        counts.prompt_tokens ?? counts.input_tokens,
        counts.completion_tokens ?? counts.output_tokens,
        cached,
      ),
      uniqueKey(thread.responseId),
    );
  }

  /** The conversation that this history carries further. */
  private extended(marks: string[], hasReply: boolean): Thread | undefined {
    const isPrefix = ({ marks: own }: Thread): boolean =>
      own.length > 0 &&
      own[0] === marks[0] &&
      own.length < marks.length + Number(hasReply) &&
      own.findLastIndex((mark, index) => mark !== marks[index]) < 0;
    return this.threads.filter(isPrefix).sort((a, b) => b.marks.length - a.marks.length)[0];
  }

  /** The conversation of a record that does not repeat its history. */
  private continued([first]: Item[], previousId: string | undefined): Thread | undefined {
    const { threads, latest } = this;
    const named = previousId && threads.findLast(({ responseId }) => responseId === previousId);
    if (named) return named;
    if (first?.kind === 'result')
      return threads.findLast(({ conversation }) => conversation.awaits(first.id ?? ''));
    return first === undefined && latest?.awaitsReply ? latest : undefined;
  }

  private open(source: Source): Thread {
    const thread = { conversation: new Conversation(this.sink, source), marks: [] };
    if (this.threads.push(thread) > OPEN_CONVERSATIONS) this.threads.shift()!.conversation.end();
    return thread;
  }

  private feed({ conversation, marks }: Thread, items: Item[], source: Source): void {
    conversation.source = source;
    for (const item of items) {
      marks.push(markOf(item));
      if (item.kind === 'call') this.call(conversation, item);
      else if (item.kind === 'result') this.result(conversation, item);
      else if (item.kind === 'turn') conversation.turn(item.text);
      else conversation.request(item.text || undefined);
    }
  }

  private call(conversation: Conversation, call: CallSeen): void {
    const id = uniqueKey(call.id);
    if (id && !this.askers.has(id)) this.askers.set(id, conversation);
    // Made-up conversations paste one id into different calls.
    call.key = id && `${id} ${call.name} ${stringOf(call.arguments)}`;
    conversation.call(call);
  }

  private result(conversation: Conversation, { id = '', content, isError }: Item & { kind: 'result' }): void {
    const asker = this.askers.get(id);
    this.askers.delete(id);
    const isElsewhere = asker !== conversation && asker?.awaits(id);
    if (isElsewhere) asker!.result(id, content, isError);
    if (!isElsewhere || conversation.awaits(id)) conversation.result(id, content, isError);
  }
}

/** Agents shorten old results and replies, so their text is no part of it. */
function markOf(item: Item): string {
  if (item.kind === 'call') return item.id ?? item.name;
  if (item.kind === 'request') return `${item.text.length} ${item.text.slice(-LONGEST_MARK)}`;
  return item.kind;
}

/** Loggers and the Batch API keep the two halves under "request" and "response", and either under "body". */
function loggedIn(record: JsonObject): Logged | undefined {
  const bodyOf = (half: Json | undefined): JsonObject =>
    isObject(half) ? objectOf(half.body ?? half) : objectOf(record.body ?? record);
  const [request, response] = [bodyOf(record.request), bodyOf(record.response)];
  const { messages, input } = request;
  const choice = valueAt(response, ['choices', 0, 'message']);
  if (Array.isArray(messages) || isObject(choice)) {
    const history = itemsIn(messages);
    const items = isObject(choice) ? itemsIn([{ role: 'assistant', ...choice }]) : [];
    const hasReply = isObject(choice) || isObject(response.usage);
    if (history.length + items.length === 0) return undefined;
    return { format: 'openai-chat', history, reply: hasReply ? { items, body: response } : undefined };
  }
  const listed = request.object === 'list' ? request.data : input;
  const items = itemsIn(response.output);
  const isPrompt = typeof input === 'string' && (items.length > 0 || typeof request.model === 'string');
  const history: Item[] = isPrompt ? [{ kind: 'request', text: input }] : itemsIn(listed);
  if (history.length + items.length === 0) return undefined;
  return {
    format: 'openai-responses',
    history,
    reply: Array.isArray(response.output) ? { items, body: response } : undefined,
    previousId: stringOf(request.previous_response_id ?? response.previous_response_id),
  };
}
