import { isObject, type JsonObject } from '../../formats/json.ts';
import { amountOf, idOf, objectsOf, stringOf, uniqueKey, usageOf, wordsIn } from '../content.ts';
import { Conversation, OPEN_CONVERSATIONS } from '../conversation.ts';
import type { Answer, Reader, Sink, Turn } from '../episode.ts';

/** What the host writes in a user's name. */
const HOST_TEXT =
  /<(system-reminder|ide_\w+|local-command-\w+|command-message|task-notification|bash-\w+)>[^]*?<\/\1>|^\[Request interrupted by user[^\]]*\]/g;
const DENIED =
  /^(?:The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user|Claude requested permissions to |Permission (?:to use .{1,300} has been|for this action (?:has been|was)) denied)/;
const NO_OUTPUT = /^\(\S+ completed with no output\)$/;
const SET_ASIDE =
  /^(?:<persisted-output>\s*Output too large \(([\d.]+) ?([KM])B\)|Error: result \(([\d,]+) characters[^)]*\) exceeds maximum)/;
const CHARACTERS = { K: 2 ** 10, M: 2 ** 20 };

interface Thread {
  conversation: Conversation;
  /** The latest message, which has a line for each of its blocks. */
  message?: { id: string | undefined; turn: Turn; calls: (string | undefined)[] };
  lastLine?: string;
}

/** Sessions as Claude Code saves them, and its `--output-format stream-json`. */
export class ClaudeCodeReader implements Reader {
  /** A subagent's lines may stand between its parent's. The latest comes last. */
  private readonly threads = new Map<string, Thread>();
  private latest?: Thread;

  constructor(private readonly sink: Sink) {}

  read(record: JsonObject, file: string, line: number): 'claude-code' | undefined {
    const { type, message } = record;
    if ((type !== 'user' && type !== 'assistant') || !isObject(message)) return undefined;
    const session = stringOf(record.sessionId ?? record.session_id) ?? file;
    const agent = stringOf(record.agentId ?? record.parent_tool_use_id) ?? (record.isSidechain ? 'side' : '');
    const thread = this.threadOf(agent ? `${session} ${agent}` : session, file, line);
    const uuid = stringOf(record.uuid);
    const at = stringOf(record.timestamp);
    if (uuid !== undefined && uuid === thread.lastLine && this.isRepeat(thread, message))
      return 'claude-code';
    thread.lastLine = uuid;
    thread.conversation.source.line = line;
    // A resumed session copies its earlier lines, under a new session id.
    if (type === 'assistant') readReply(thread, message, at, `${uuid ?? session} ${at}`);
    else readUser(thread.conversation, message, at, Boolean(record.isMeta || record.isCompactSummary));
    return 'claude-code';
  }

  endFile(): void {
    for (const { conversation } of this.threads.values()) conversation.end();
    this.threads.clear();
  }

  /** A line with results that no call waits for any more. */
  private isRepeat({ conversation }: Thread, { role, content }: JsonObject): boolean {
    const awaited = ({ tool_use_id }: JsonObject): boolean => conversation.awaits(idOf(tool_use_id) ?? '');
    return role === 'user' && !objectsOf(content).some(awaited);
  }

  private threadOf(key: string, file: string, line: number): Thread {
    const { threads } = this;
    const known = threads.get(key);
    if (known && known === this.latest) return known;
    this.latest = known ?? {
      conversation: new Conversation(this.sink, { format: 'claude-code', file, line }),
    };
    threads.delete(key);
    threads.set(key, this.latest);
    for (const [oldest, { conversation }] of threads) {
      if (threads.size <= OPEN_CONVERSATIONS) break;
      threads.delete(oldest);
      conversation.end();
    }
    return this.latest;
  }
}

function readReply(thread: Thread, message: JsonObject, at: string | undefined, place: string): void {
  const { conversation } = thread;
  const messageId = idOf(message.id);
  if (messageId === undefined || thread.message?.id !== messageId) {
    const key = messageId && (uniqueKey(messageId) ?? `${messageId} ${place}`);
    const turn = conversation.turn('', stringOf(message.model), undefined, key);
    thread.message = { id: messageId, turn, calls: [] };
  } else conversation.resumeTurn();
  const { turn, calls } = thread.message;
  const { usage, content } = message;
  if (isObject(usage)) {
    // Each line of a message repeats its usage, and the last has the final count.
    const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
    const input = amountOf(usage.input_tokens) + amountOf(read) + amountOf(written);
    turn.usage = usageOf(input, usage.output_tokens, read, written);
  }
  if (typeof content === 'string') turn.text = content;
  for (const block of objectsOf(content)) {
    const { type, text, name } = block;
    if (type === 'text' && typeof text === 'string' && !turn.text.endsWith(text))
      turn.text += turn.text ? `\n${text}` : text;
    if (type !== 'tool_use' || typeof name !== 'string') continue;
    const id = idOf(block.id);
    if (id !== undefined && calls.includes(id)) continue;
    calls.push(id);
    const key = id && (uniqueKey(id) ?? `${id} ${messageId} ${name} ${place}`);
    conversation.call({ id, key, name, prefixesAll: true, arguments: block.input, at });
  }
}

function readUser(
  conversation: Conversation,
  { content }: JsonObject,
  at: string | undefined,
  isMeta: boolean,
): void {
  let hasResults = false;
  for (const block of objectsOf(content)) {
    if (block.type !== 'tool_result') continue;
    hasResults = true;
    const answer = conversation.result(
      idOf(block.tool_use_id),
      block.content ?? '',
      block.is_error === true,
      at,
    );
    if (answer) seeThroughHost(answer);
  }
  if (hasResults || isMeta) return;
  const request = wordsIn(content)
    .replace(HOST_TEXT, '')
    .replace(/<\/?command-(?:name|args)>/g, '')
    .trim();
  if (request) conversation.request(request, at);
}

/** The host puts words of its own in place of a refused, blank or very long result. */
function seeThroughHost(answer: Answer): void {
  const { text = '' } = answer;
  if (answer.outcome === 'error' && DENIED.test(text)) answer.outcome = 'denied';
  if (NO_OUTPUT.test(text)) Object.assign(answer, { text: '', size: 0 });
  const setAside = SET_ASIDE.exec(text);
  if (!setAside) return;
  const [, amount, unit, characters] = setAside;
  if (characters) answer.size = Number(characters.replaceAll(',', ''));
  if (amount) answer.size = Math.round(Number(amount) * CHARACTERS[unit as 'K' | 'M']) || answer.size;
}
