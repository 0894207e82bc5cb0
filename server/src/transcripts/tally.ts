import type { ImportReport, Spread, Successor, ToolUse } from '../formats/import-report.ts';
import { sum } from '../formats/lists.ts';
import type { ExampleKind } from '../formats/names.ts';
import { isEmptyPayload, isRedirect, moveAfter, type Standing } from '../judge/metrics.ts';
import { isSameArguments } from '../judge/trace.ts';
import type { Call, Episode } from './episode.ts';
import { Examples } from './examples.ts';

const KINDS_OF_ERROR = 50;
const ERROR_OPENING = 120;
const NAMED_SUCCESSORS = 5;

/** One tool's counts so far. */
export class ToolTally {
  readonly conversations = new Set<number>();
  calls = 0;
  readonly outcomes = { ok: 0, error: 0, denied: 0, unknown: 0 };
  inferred = 0;
  empty = 0;
  retries = 0;
  polls = 0;
  redirects = 0;
  /** Calls whose arguments are known. */
  withArguments = 0;
  /** Failed calls that the model, having seen the error, sent again unchanged, and that failed again. */
  futile = 0;
  readonly instead = new Map<ToolTally, number>();
  /** Those of `instead` that the model chose after seeing the setback, and that served where this tool never did. */
  readonly rescuers = new Map<ToolTally, number>();
  readonly next = new Map<ToolTally, number>();
  readonly sizes: number[] = [];
  readonly durations: number[] = [];
  /** Errors that differ only in numbers and quoted values are one kind. */
  readonly errors = new Map<string, { first: Call; count: number }>();

  constructor(readonly first: Pick<Call, 'tool' | 'server' | 'isBuiltin'>) {}
}

/** Adds episodes up by tool. Its moves are those of the judge, so a trial and an import count alike. */
export class Tally {
  readonly examples = new Examples<ToolTally>();
  private readonly byServer = new Map<string | boolean, Map<string, ToolTally>>();
  private readonly tokens = { input: 0, output: 0 };

  constructor(readonly isWanted: (call: Pick<Call, 'server'>) => boolean = () => true) {}

  add(episode: Episode): void {
    const calls: Call[] = episode.previous ? [episode.previous] : [];
    for (const step of episode.steps) {
      if (step.kind === 'call') calls.push(step);
      else if (step.usage) {
        this.tokens.input += step.usage.input;
        this.tokens.output += step.usage.output;
      }
    }
    const tools = calls.map((call) => this.toolOf(call));
    const standings = calls.map(standingOf);
    // There is no case to name the right tools, so those that gave a result stand for them.
    const served = new Set(tools.filter((_, index) => standings[index] === 'fruitful'));
    const show = (index: number, kind: ExampleKind): void => {
      const call = calls[index]!;
      if (!call.isBuiltin && this.isWanted(call)) this.examples.offer(tools[index]!, kind, episode, call);
    };
    for (let index = 0; index < calls.length; index++) {
      const call = calls[index]!;
      const tool = tools[index]!;
      if (call !== episode.previous) {
        tool.conversations.add(episode.conversation);
        const kind = countCall(tool, call, standings[index]);
        show(index, kind);
        if (standings[index] === 'fruitful') show(index, 'large');
      }
      const next = calls[index + 1];
      const nextTool = tools[index + 1];
      if (!next || !nextTool) break;
      increase(tool.next, nextTool);
      const isSame = (): boolean =>
        tool === nextTool &&
        Boolean(call.arguments && next.arguments && isSameArguments(call.arguments, next.arguments));
      const move = moveAfter(standings[index], tool === nextTool, isSame);
      const isRedirected = standings[index] === 'setback' && isRedirect(tool, nextTool, served);
      const sawIt = next.turn !== call.turn && call.answer?.outcome !== 'denied';
      if (isRedirected) tool.redirects++;
      if (isRedirected && sawIt) increase(tool.rescuers, nextTool);
      if (move === 'poll') tool.polls++;
      if (move === 'fallback') increase(tool.instead, nextTool);
      if (move === 'retry') tool.retries++;
      if (move === 'retry' && sawIt && hasFailed(call) && hasFailed(next) && isSame()) tool.futile++;
      if (move) show(index, move === 'fallback' ? 'instead' : move);
    }
  }

  /** The most called first. */
  get tools(): ToolTally[] {
    const all = [...this.byServer.values()].flatMap((tools) => [...tools.values()]);
    return all.filter(({ first }) => this.isWanted(first)).sort((a, b) => b.calls - a.calls || byName(a, b));
  }

  get totals(): Pick<ImportReport, 'conversations' | 'calls' | 'tokens'> {
    const { tools, tokens } = this;
    return {
      conversations: new Set(tools.flatMap(({ conversations }) => [...conversations])).size,
      calls: sum(tools, ({ calls }) => calls),
      tokens: tokens.input + tokens.output > 0 ? tokens : null,
    };
  }

  private toolOf({ tool, server, isBuiltin }: Call): ToolTally {
    let tools = this.byServer.get(server ?? isBuiltin);
    if (!tools) this.byServer.set(server ?? isBuiltin, (tools = new Map()));
    let tally = tools.get(tool);
    if (!tally) tools.set(tool, (tally = new ToolTally({ tool, server, isBuiltin })));
    return tally;
  }
}

const hasFailed = ({ answer }: Call): boolean => answer?.outcome === 'error';

function standingOf({ answer }: Call): Standing {
  if (!answer || answer.outcome === 'unknown') return undefined;
  const { outcome, text, structured } = answer;
  return outcome !== 'ok' || (text !== undefined && isEmptyPayload({ text, structured }))
    ? 'setback'
    : 'fruitful';
}

/** Yields what the call is an example of. */
function countCall(tool: ToolTally, call: Call, standing: Standing): ExampleKind {
  const { outcome = 'unknown', text, size, ms, isInferred } = call.answer ?? {};
  tool.calls++;
  tool.outcomes[outcome]++;
  if (call.arguments) tool.withArguments++;
  if (isInferred) tool.inferred++;
  if (ms !== undefined && outcome !== 'denied') tool.durations.push(ms);
  if (outcome === 'error') {
    if (text) countError(tool, call, text);
    return 'error';
  }
  if (outcome !== 'ok') return 'result';
  if (size !== undefined) tool.sizes.push(size);
  if (standing === 'fruitful') return 'result';
  tool.empty++;
  return 'empty';
}

function countError({ errors }: ToolTally, call: Call, text: string): void {
  const kind = text.slice(0, ERROR_OPENING).replace(/"[^"]*"(?!:|[,}])|'[^']*'|[\w-]*\d[\w-]*/g, '#');
  const known = errors.get(kind);
  if (known) return void known.count++;
  // A kind that was seen once gives way, so that a common one is found however late it starts.
  if (errors.size >= KINDS_OF_ERROR)
    errors.delete([...errors].find(([, { count }]) => count === 1)?.[0] ?? '');
  if (errors.size < KINDS_OF_ERROR) errors.set(kind, { first: call, count: 1 });
}

function increase(counts: Map<ToolTally, number>, tool: ToolTally): void {
  counts.set(tool, (counts.get(tool) ?? 0) + 1);
}

function byName({ first: a }: ToolTally, { first: b }: ToolTally): number {
  return `${a.tool} ${a.server}` < `${b.tool} ${b.server}` ? -1 : 1;
}

export function successors(counts: Map<ToolTally, number>): Successor[] {
  return [...counts]
    .sort(([a, aCount], [b, bCount]) => bCount - aCount || byName(a, b))
    .slice(0, NAMED_SUCCESSORS)
    .map(([{ first }, count]) => ({ name: first.tool, server: first.server, count }));
}

function spreadOf(amounts: number[]): Spread {
  if (amounts.length === 0) return null;
  const sorted = Float64Array.from(amounts).sort();
  const at = (share: number): number => Math.round(sorted[Math.ceil(share * sorted.length) - 1]!);
  return { median: at(0.5), p95: at(0.95), max: at(1) };
}

export function countsOf(tool: ToolTally): Omit<ToolUse, 'common_errors' | 'examples'> {
  const { first, calls, outcomes, sizes } = tool;
  const isAnswered = outcomes.unknown < calls;
  // Without the text of a result, nobody can say that it was not empty.
  const isRead = sizes.length > 0 || (isAnswered && outcomes.ok === 0);
  return {
    name: first.tool,
    server: first.server,
    builtin: first.isBuiltin || undefined,
    conversations: tool.conversations.size,
    calls,
    errors: isAnswered ? outcomes.error : null,
    inferred: tool.inferred,
    unknown: outcomes.unknown,
    denied: outcomes.denied,
    empty: isRead ? tool.empty : null,
    retries: isAnswered ? tool.retries : null,
    polls: isAnswered && tool.withArguments > 0 ? tool.polls : null,
    redirects: isAnswered ? tool.redirects : null,
    called_instead: successors(tool.instead),
    called_next: successors(tool.next),
    result_chars: spreadOf(sizes),
    duration_ms: spreadOf(tool.durations),
  };
}
