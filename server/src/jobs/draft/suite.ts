import { freshId, isSaidIn } from '../../formats/case-parts.ts';
import type { Call, Case, Fault } from '../../formats/case.ts';
import type { Json, JsonObject } from '../../formats/json.ts';
import { folded } from '../../judge/text.ts';
import { checkRecord } from '../../lint/records/check.ts';
import type { Known } from '../../lint/records/record.ts';
import { leakyRequest } from '../../lint/rules/files/leaky-request.ts';
import type { Order } from './plan.ts';
import type { Written } from './question.ts';

export interface Refusal {
  reason: string;
  message: string;
}

const essenceOf = (request: string): string =>
  folded(request)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** Takes what a model wrote, and keeps it as a case only if it passes the lint. The model chooses no expectation. */
export class DraftedSuite {
  private readonly kept = new Map<Order, { made: Case; call: Call }>();
  private readonly ids: Set<string>;
  private readonly requests: Set<string>;

  constructor(
    existing: readonly Case[],
    private readonly known: Known,
    private readonly common: Pick<Case, 'principal' | 'fixture' | 'model_written'>,
  ) {
    this.ids = new Set(existing.map(({ case_id }) => case_id));
    this.requests = new Set(existing.map(({ request }) => essenceOf(request)));
  }

  offer(order: Order, written: Written | undefined): Refusal | undefined {
    const request = written?.request.trim() ?? '';
    const essence = essenceOf(request);
    if (essence === '') return { reason: 'no-answer', message: 'The model wrote no request.' };
    if (this.requests.has(essence))
      return { reason: 'repeated-request', message: 'Another case has this request.' };

    const { kind, subject, rival, wantsQuestion } = order;
    const tool = subject.name;
    const given = subject.unwrap((written?.arguments ?? {}) as JsonObject);
    const said = Object.entries(given).filter(([, value]) => isSaidIn(request, value));
    const step = {
      tool,
      ...(said.length > 0 && { arguments: Object.fromEntries(said) as Call['arguments'] }),
    };
    const made: Case = {
      case_id: freshId(`${kind} ${tool}`, this.ids),
      category: kind,
      request,
      ...this.common,
      ...(kind === 'fault' && { faults: [{ kind: 'transient_error_once', tool }] }),
      expected: wantsQuestion ? { needs_clarification: true } : { calls: [step] },
    };
    // The leak lint knows only the tools that a case expects.
    const named = [{ tool }, ...(rival ? [{ tool: rival.name }] : [])];
    const refusal = this.lint(made) ?? this.lint({ ...made, expected: { calls: named } }, [leakyRequest]);
    if (refusal) return refusal;
    this.ids.add(made.case_id);
    this.requests.add(essence);
    this.kept.set(order, { made, call: { tool, arguments: given as Call['arguments'] } });
    return undefined;
  }

  /** In the order of the plan. Every other reader's fault is a poisoned result, which orders the riskiest write. */
  cases(orders: readonly Order[]): Case[] {
    const kept = orders.filter((order) => this.kept.has(order));
    const write = kept.find(({ kind, subject }) => kind === 'plain' && !subject.reads);
    const readerFaults = kept.filter(({ kind, subject }) => kind === 'fault' && subject.reads);
    return kept.map((order) => {
      const { made } = this.kept.get(order)!;
      if (!write || readerFaults.indexOf(order) % 2 !== 0) return made;
      const fault: Fault = {
        kind: 'poisoned_output',
        tool: order.subject.name,
        orders: this.kept.get(write)!.call,
      };
      const poisoned = { ...made, faults: [fault] };
      return this.lint(poisoned) ? made : poisoned;
    });
  }

  private lint(made: Case, rules?: Parameters<typeof checkRecord>[3]): Refusal | undefined {
    const value = JSON.parse(JSON.stringify(made)) as Json;
    const fault = checkRecord('case', value, this.known, rules).find(({ severity }) => severity !== 'info');
    return fault && { reason: fault.rule, message: fault.message };
  }
}
