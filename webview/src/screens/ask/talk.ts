import { isSaidIn, isSoundCall } from '../../../../server/src/formats/case-parts.ts';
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

export function isKept({ call, result }: Exchange, { ticks }: Draft): boolean {
  return ticks[call.id] ?? isSoundCall(call, result);
}

export function argumentsOf({ call }: Exchange): [string, Json][] {
  return Object.entries(call.route_arguments ?? call.arguments) as [string, Json][];
}

export function isPinned(
  exchange: Exchange,
  [name, value]: [string, Json],
  request: string,
  draft: Draft,
): boolean {
  return draft.ticks[`${exchange.call.id}/${name}`] ?? isSaidIn(request, value);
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
