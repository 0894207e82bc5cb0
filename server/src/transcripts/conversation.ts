import type { Json } from '../formats/json.ts';
import type { Usage } from '../formats/trial.ts';
import { answerOf, setArguments } from './content.ts';
import type { Answer, Call, Episode, Sink, Source, Turn } from './episode.ts';

/** Past either, an episode goes on in a new part, so that no transcript is ever held whole. */
const PART = { steps: 2000, characters: 4_000_000 };
/** A result may come after the user has spoken again. So many episodes wait for theirs. */
const WAITING_EPISODES = 4;
/** What holding a step costs beside its text, in characters. */
const STEP_SIZE = 200;

export interface CallSeen {
  id?: string;
  /** The same wherever this very call is repeated, in any file. */
  key?: string;
  name: string;
  server?: string;
  /** The host names every MCP tool with its server, so any other tool is its own. */
  prefixesAll?: boolean;
  arguments?: Json;
  at?: string | number;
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

  request(text: string | undefined, at?: string | number): void {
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
    const split = name.startsWith('mcp__') ? /^mcp__(.+?)__(.+)$/s.exec(name) : null;
    const call: Call = {
      kind: 'call',
      tool: split?.[2] ?? name,
      server: split?.[1] ?? server,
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

  /** Yields the answer, for what only the reader knows of it. `at` is a date or milliseconds. */
  result(id = '', content: Json | undefined, isError?: boolean, at?: string | number): Answer | undefined {
    const waiting = this.pending.get(id);
    this.isTurnOpen = false;
    if (!waiting) return void this.sink.unpaired++;
    const paired = waiting.shift();
    if (waiting.length === 0) this.pending.delete(id);
    if (!paired) return undefined;
    const { call, episode } = paired;
    const answer = (call.answer = answerOf(call, content, isError));
    const ms = timeOf(at) - timeOf(call.at);
    if (ms >= 0) answer.ms = ms;
    episode.size += answer.size ?? 0;
    return answer;
  }

  end(): void {
    while (this.episodes.length > 0) this.release();
  }

  private isNew(key: string | undefined): boolean {
    const { seen } = this.sink;
    return key === undefined || seen.size < seen.add(key).size;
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

function timeOf(at: string | number | undefined): number {
  return typeof at === 'string' ? Date.parse(at) : (at ?? NaN);
}
