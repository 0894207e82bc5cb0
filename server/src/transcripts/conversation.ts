import type { Json } from '../formats/json.ts';
import type { Usage } from '../formats/trial.ts';
import { answerOf, setArguments } from './content.ts';
import type { Answer, Call, Episode, Sink, Source, Turn } from './episode.ts';

/** So many may take turns in one log. */
export const OPEN_CONVERSATIONS = 128;
/** Past either, an episode goes on in a new part, so that no transcript is ever held whole. */
const PART = { steps: 2000, characters: 4_000_000 };
/** A result may come after the user has spoken again. So many episodes wait for theirs. */
const WAITING_EPISODES = 4;
/** What holding a step costs beside its text, in characters. */
const STEP_SIZE = 200;

/** In 2026-06-01T00:00:00.000Z. */
const ISO = { length: 24, seconds: 17 };

/** A date or milliseconds. */
type Moment = string | number | undefined;

export interface CallSeen {
  id?: string;
  /** The same wherever this very call is repeated, in any file. */
  key?: string;
  name: string;
  server?: string;
  /** The host names every MCP tool with its server, so any other tool is its own. */
  prefixesAll?: boolean;
  arguments?: Json;
  at?: Moment;
}

/** Cuts one conversation into episodes, and pairs its calls with their results. */
export class Conversation {
  private readonly number: number;
  private readonly episodes: Episode[] = [];
  /** By id, oldest first. A repeat waits as undefined, so that its result is passed over too. */
  private readonly pending = new Map<string, ({ call: Call; episode: Episode } | undefined)[]>();
  private turns = 0;
  private latest?: Turn;
  private isTurnOpen = false;

  /** Keep `source` at the record that is being read. */
  constructor(
    private readonly sink: Sink,
    public source: Source,
  ) {
    this.number = sink.conversations++;
  }

  request(text: string | undefined, at?: Moment): void {
    const last = this.episodes.at(-1);
    // Two messages with nothing between them are one request.
    if (last?.request && text && last.steps.length === 0 && this.latest === undefined) {
      last.request += `\n\n${text}`;
      last.size += text.length;
    } else this.begin({ request: text, at });
    this.latest = undefined;
    this.isTurnOpen = false;
  }

  /** The turn is kept unless its key has been seen, and may be added to. */
  turn(text: string, model?: string, usage?: Usage, key?: string): Turn {
    const turn: Turn = { kind: 'turn', text, model, usage };
    this.turns++;
    this.isTurnOpen = true;
    if (this.isNew(key)) this.add(turn, text.length);
    return (this.latest = turn);
  }

  /** The latest turn has more calls, though a result has come since. */
  resumeTurn(): void {
    this.isTurnOpen = true;
  }

  /** For formats that give the usage of a whole reply apart from its items. */
  charge(model: string | undefined, usage: Usage | undefined, key: string | undefined): void {
    if (!this.latest || !this.isNew(key)) return;
    this.latest.model = model;
    this.latest.usage = usage;
  }

  call({ id = '', key, name, server, prefixesAll = false, arguments: given, at }: CallSeen): void {
    const waiting = this.pending.get(id) ?? [];
    this.pending.set(id, waiting);
    if (!this.isNew(key)) {
      this.sink.repeated++;
      if (waiting.length === 0) waiting.push(undefined);
      return;
    }
    if (!this.isTurnOpen) this.turn('');
    const split = splitName(name);
    const call: Call = {
      kind: 'call',
      tool: split?.tool ?? name,
      server: split?.server ?? server,
      isBuiltin: prefixesAll && !split,
      turn: this.turns,
      at,
    };
    setArguments(call, given);
    // An id that is used again in a later turn no longer means the call that was never answered.
    if (waiting.length > 0 && waiting[0]?.call.turn !== call.turn) waiting.length = 0;
    waiting.push({ call, episode: this.add(call, typeof given === 'string' ? given.length : 0) });
  }

  awaits(id: string): boolean {
    return this.pending.has(id);
  }

  /** Yields the answer, for what only the reader knows of it. */
  result(id = '', content: Json | undefined, isError?: boolean, at?: Moment): Answer | undefined {
    const waiting = this.pending.get(id);
    this.isTurnOpen = false;
    if (!waiting) return void this.sink.unpaired++;
    const paired = waiting.shift();
    if (waiting.length === 0) this.pending.delete(id);
    if (!paired) return undefined;
    const { call, episode } = paired;
    const answer = (call.answer = answerOf(call, content, isError));
    const ms = msBetween(call.at, at);
    if (ms >= 0) answer.ms = ms;
    episode.size += answer.size ?? 0;
    return answer;
  }

  end(): void {
    while (this.episodes.length > 0) this.release();
  }

  private isNew(key: string | undefined): boolean {
    return key === undefined || this.sink.seen.add(key);
  }

  private add(step: Turn | Call, size: number): Episode {
    let episode = this.episodes.at(-1) ?? this.begin({});
    if (episode.steps.length >= PART.steps || episode.size >= PART.characters) {
      const previous = episode.steps.findLast((each) => each.kind === 'call') ?? episode.previous;
      episode = this.begin({ request: episode.request, at: episode.at, previous });
    }
    episode.steps.push(step);
    episode.size += size + STEP_SIZE;
    return episode;
  }

  private begin({ request, at, previous }: Partial<Episode>): Episode {
    const { episodes, source, number: conversation } = this;
    while (episodes.length > (this.pending.size > 0 ? WAITING_EPISODES : 0)) this.release();
    const episode = { source: { ...source }, conversation, request, at, previous, steps: [], size: 0 };
    episodes.push(episode);
    return episode;
  }

  private release(): void {
    const episode = this.episodes.shift()!;
    for (const [id, [first]] of this.pending) if (first?.episode === episode) this.pending.delete(id);
    this.sink.take(episode);
  }
}

/** Remembered, so that the same two strings stand for a tool in every call. */
const splitNames = new Map<string, { server: string; tool: string } | undefined>();

function splitName(name: string): { server: string; tool: string } | undefined {
  if (!name.startsWith('mcp__')) return undefined;
  let split = splitNames.get(name);
  if (!split) {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/s.exec(name) ?? [];
    splitNames.set(name, (split = server && tool ? { server, tool } : undefined));
  }
  return split;
}

function msBetween(from: Moment, to: Moment): number {
  // Parsing two dates for each call is slow, and most calls end within their minute.
  if (
    typeof from === 'string' &&
    typeof to === 'string' &&
    from.length === ISO.length &&
    to.startsWith(from.slice(0, ISO.seconds))
  ) {
    const ms = msInMinute(to) - msInMinute(from);
    if (from.endsWith('Z') && to.length === ISO.length && to.endsWith('Z')) return ms;
  }
  return timeOf(to) - timeOf(from);
}

function msInMinute(date: string): number {
  const digit = (place: number): number => date.charCodeAt(ISO.seconds + place) - 48;
  return digit(0) * 10_000 + digit(1) * 1000 + digit(3) * 100 + digit(4) * 10 + digit(5);
}

function timeOf(at: Moment): number {
  return typeof at === 'string' ? Date.parse(at) : (at ?? NaN);
}
