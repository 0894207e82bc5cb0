import type { Case } from '../../../../server/src/formats/case.ts';
import type { Json } from '../../../../server/src/formats/json.ts';
import type {
  ModelTurn,
  ProviderFault,
  ToolCall,
  ToolResult,
  TrialEnd,
  TrialEvent,
  TrialStart,
} from '../../../../server/src/formats/trial.ts';

const ID_WORDS = 6;

export interface Exchange {
  type: 'exchange';
  call: ToolCall;
  result?: ToolResult;
}

/** One request's events, with each call beside its result. */
export class Talk {
  start?: TrialStart;
  end?: TrialEnd;
  readonly entries: (ModelTurn | ProviderFault | Exchange)[] = [];
  readonly exchanges: Exchange[] = [];

  add(event: TrialEvent): void {
    if (event.type === 'trial') this.start = event;
    if (event.type === 'end') this.end = event;
    if (event.type === 'turn' || (event.type === 'provider_error' && event.retried)) this.entries.push(event);
    if (event.type === 'call') {
      const exchange: Exchange = { type: 'exchange', call: event };
      this.entries.push(exchange);
      this.exchanges.push(exchange);
    }
    const answered = event.type === 'result' && this.exchanges.findLast(({ call }) => call.id === event.id);
    if (answered) answered.result = event;
  }
}

/** What the author has made of the form. A key is a call's id, or that with "/" and an argument's name. */
export interface Draft {
  id?: string;
  suite?: string;
  ticks: Record<string, boolean>;
  answer: string;
  asks: boolean;
}

export const BLANK_DRAFT: Draft = { ticks: {}, answer: '', asks: false };

/** A call that the server refused was a slip. One that was only blocked may well be right. */
export function isKept({ call, result }: Exchange, { ticks }: Draft): boolean {
  const isSound =
    call.listed && call.role !== 'discovery' && (result?.source === 'blocked' || !result?.is_error);
  return ticks[call.id] ?? isSound;
}

export function argumentsOf({ call }: Exchange): [string, Json][] {
  return Object.entries(call.route_arguments ?? call.arguments) as [string, Json][];
}

/** Only what the request itself says: another model would word or choose the rest differently. */
export function isPinned(
  exchange: Exchange,
  [name, value]: [string, Json],
  request: string,
  draft: Draft,
): boolean {
  const words = ` ${wordsOf(request).join(' ')} `;
  const isPlain = typeof value === 'number' || (typeof value === 'string' && /^\S+$/.test(value));
  const isSaid = isPlain && words.includes(` ${wordsOf(String(value)).join(' ')} `);
  return draft.ticks[`${exchange.call.id}/${name}`] ?? isSaid;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export function freshId(request: string, taken: ReadonlySet<string>): string {
  const stem = wordsOf(request).slice(0, ID_WORDS).join('-').slice(0, 60) || 'case';
  let id = stem;
  for (let serial = 2; taken.has(id); serial++) id = `${stem}-${serial}`;
  return id;
}

export function caseOf({ start, exchanges }: Talk, draft: Draft, case_id: string): Case {
  const { request, principal, fixture } = start!;
  const calls = exchanges
    .filter((exchange) => isKept(exchange, draft))
    .map((exchange) => {
      const pinned = argumentsOf(exchange).filter((entry) => isPinned(exchange, entry, request, draft));
      return {
        tool: exchange.call.route,
        ...(pinned.length > 0 && { arguments: Object.fromEntries(pinned) }),
      };
    });
  const answer = draft.answer.trim();
  return {
    case_id,
    request,
    ...(principal !== undefined && { principal }),
    ...(fixture && { fixture: fixture.name }),
    expected: {
      ...(calls.length > 0 && { calls }),
      ...(draft.asks && { needs_clarification: true }),
      ...(answer && { answer_contains: [answer] }),
    },
  };
}
