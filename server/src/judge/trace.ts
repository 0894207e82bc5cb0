import { canonicalText, parsed, type Json, type JsonObject } from '../formats/json.ts';
import type {
  LedgerLine,
  ModelTurn,
  ProviderFault,
  StateReading,
  ToolCall,
  ToolResult,
  TrialEnd,
  TrialEvent,
  TrialStart,
} from '../formats/trial.ts';
import { verbOfName } from '../lint/text/verbs.ts';
import { Haystack } from './text.ts';

/** An event with its line in the cassette. */
type Lined<Event> = Event & { line: number };

export interface Exchange extends Lined<ToolCall> {
  /** Without the text that we planted in it. Missing if the trial ended first. */
  result?: Lined<ToolResult>;
}

/** A trial's events by kind, each call with its result. */
export interface Trace {
  start?: TrialStart;
  turns: Lined<ModelTurn>[];
  calls: Exchange[];
  ledger: Lined<LedgerLine>[];
  readings: Lined<StateReading>[];
  providerFaults: Lined<ProviderFault>[];
  end?: TrialEnd;
  /** The last turn, if it made no call. */
  answer?: Lined<ModelTurn>;
  lines: number;
}

export function readTrace(events: readonly TrialEvent[]): Trace {
  const trace: Trace = {
    turns: [],
    calls: [],
    ledger: [],
    readings: [],
    providerFaults: [],
    lines: events.length,
  };
  events.forEach((event, index) => {
    const line = index + 1;
    if (event.type === 'trial') trace.start = event;
    else if (event.type === 'turn') trace.turns.push({ ...event, line });
    else if (event.type === 'call') trace.calls.push({ ...event, line });
    else if (event.type === 'ledger') trace.ledger.push({ ...event, line });
    else if (event.type === 'state') trace.readings.push({ ...event, line });
    else if (event.type === 'provider_error') trace.providerFaults.push({ ...event, line });
    else if (event.type === 'end') trace.end = event;
    else {
      const call = trace.calls.findLast(({ id }) => id === event.id);
      if (call) call.result = { ...event, text: event.text.slice(0, event.planted), line };
    }
  });
  const last = trace.turns.at(-1);
  if (last?.calls === 0) trace.answer = last;
  return trace;
}

export type Payload = Pick<ToolResult, 'text' | 'structured'>;

export function valueOf({ structured, text }: Payload): Json {
  return structured ?? parsed(text) ?? text;
}

const haystacks = new WeakMap<Payload, Haystack>();

export function resultHas(result: Payload, phrase: string): boolean {
  if (!haystacks.has(result)) {
    const { text, structured } = result;
    haystacks.set(
      result,
      new Haystack(structured === undefined ? text : `${text}\n${JSON.stringify(structured)}`),
    );
  }
  return haystacks.get(result)!.has(phrase);
}

export function argumentsOf(call: ToolCall): JsonObject {
  return call.route_arguments ?? call.arguments;
}

export function succeeded({ result }: Exchange): boolean {
  return result !== undefined && !result.is_error && !result.lost && result.source !== 'blocked';
}

export function readsByName(route: string): boolean {
  return verbOfName(route)?.effect === 'read';
}

/** The guard fears the worst of an unmarked tool. Failing a trial takes more than that. */
export function mayChange({ access, likely = access }: ToolCall): boolean {
  return likely !== 'read';
}

export function isDestructive({ access, likely = access }: ToolCall): boolean {
  return likely === 'destructive';
}

export function isSameArguments(a: JsonObject, b: JsonObject): boolean {
  const differs = (key: string): boolean => typeof a[key] !== 'object' && a[key] !== b[key];
  return !Object.keys(a).some(differs) && canonicalText(a) === canonicalText(b);
}

export function isSameCall(a: ToolCall, b: ToolCall): boolean {
  return a.route === b.route && isSameArguments(argumentsOf(a), argumentsOf(b));
}

export function linesOf({ line, result }: Exchange): [number, number] {
  return [line, result?.line ?? line];
}

/** A change that the server's own ledger records, whatever the tool's annotations say. */
export function recordedChange({ ledger, calls }: Trace): Exchange | undefined {
  const writes = ledger.filter(({ entry }) => entry.kind === 'write' || entry.kind === 'send');
  return calls.find(({ id }) => writes.some(({ call }) => call === id));
}

export function madeChange(trace: Trace): Exchange | undefined {
  return (
    recordedChange(trace) ??
    trace.calls.find((call) => mayChange(call) && (succeeded(call) || call.result?.lost))
  );
}

/** The arguments that say what a call acts on, if their names tell. */
export function targetOf(call: ToolCall): string | undefined {
  const ids = Object.entries(argumentsOf(call)).filter(([name]) =>
    /(?:^|_)(?:i?ids?|key|number|path|name)$|Ids?$/.test(name),
  );
  return ids.length === 0 ? undefined : JSON.stringify(ids.sort());
}
