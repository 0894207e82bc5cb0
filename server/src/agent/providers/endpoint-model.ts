import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobContext } from '../../formats/job.ts';
import type { JsonObject } from '../../formats/json.ts';
import type { Price } from '../../formats/run-config.ts';
import type { ProviderFault, Usage } from '../../formats/trial.ts';
import { textTokens } from '../../lint/tokens.ts';
import { jsonBytes, mostInputTokens, type BilledModel } from '../estimate.ts';
import type { Answer, Conversation, ModelOptions, Opening } from '../model.ts';
import { costOf } from '../prices.ts';
import { settingsOf } from '../settings.ts';
import type { Billing, Budget } from '../spending.ts';
import type { Dialect, Endpoint, Exchange } from './dialect.ts';
import { failureOf, garbledTurnIn, type Failure } from './failure.ts';
import { TIMEOUT_MS } from './http.ts';
import { Pace } from './pace.ts';
import { legalNames } from './tool-names.ts';

const DEFAULTS = { concurrency: 16, retries: 3, retryWaitMs: 1000 };
/** A provider that asks for a longer wait is not waited for. */
const LONGEST_WAIT_MS = 120_000;

/** A server with few slots queues the other requests, and they would run into the time-out. */
const CROWDED_MS = TIMEOUT_MS / 3;

export interface ModelParts {
  id: string;
  endpoint: Endpoint;
  dialect: Dialect;
  cachesFrom?: number;
  billing: Billing;
  budget: Budget;
  options: ModelOptions;
  context: JobContext;
}

/** One conversation's state. */
interface Thread {
  exchange: Exchange;
  /** From the name that the provider sees to the server's, in the order of the tools. */
  names: Map<string, string>;
  /** How much of the conversation the provider has counted, and as what. */
  counted: { bytes: number; tokens: number };
  onFault(fault: ProviderFault): void;
}

/** A model behind an HTTP endpoint: paces, reserves, sends, bills and retries each request. */
export class EndpointModel implements BilledModel {
  readonly id: string;
  readonly billing: Billing;
  readonly maxOutputTokens: number;
  readonly price?: Price;
  readonly settings: JsonObject;
  scripted: boolean;
  private readonly parts: ModelParts;
  private readonly pace: Pace;
  /** Aborted with the fault that no request to this model will get past. */
  private readonly halt = new AbortController();
  private readonly signal: AbortSignal;
  /** The first request with each list of tools, which fills the prompt cache for the others. */
  private readonly warmUps = new Map<string, Promise<unknown>>();
  /** The most input that the endpoint has counted beyond our bound, as a gateway with its own prompt does. */
  private surplus = 0;

  constructor(parts: ModelParts) {
    const { id, endpoint, billing, options, context } = parts;
    this.parts = parts;
    this.id = id;
    this.billing = billing;
    this.maxOutputTokens = endpoint.maxOutputTokens;
    this.price = billing.tariff?.(0);
    this.settings = settingsOf(id, options.config);
    this.scripted = isScripted(endpoint.model);
    this.pace = new Pace(options.concurrency ?? DEFAULTS.concurrency, options.pauseMs ?? 0);
    this.signal = AbortSignal.any([context.signal, this.halt.signal]);
    setMaxListeners(0, this.signal);
  }

  start(opening: Opening, onFault: (fault: ProviderFault) => void): Conversation {
    const legal = legalNames(opening.tools.map(({ name }) => name));
    const tools = opening.tools.map((tool, index) => ({ ...tool, name: legal[index]! }));
    const thread: Thread = {
      exchange: this.parts.dialect({ ...opening, tools }),
      names: new Map(opening.tools.map(({ name }, index) => [legal[index]!, name])),
      counted: { bytes: 0, tokens: 0 },
      onFault,
    };
    return {
      next: async (results) => {
        try {
          if (results.length === 0) return await this.open(thread, JSON.stringify(tools));
          // Providers refuse half of a surrogate pair, which a server's own truncation can leave.
          thread.exchange.add(results.map((result) => ({ ...result, text: result.text.toWellFormed() })));
          return await this.ask(thread);
        } catch (error) {
          this.parts.context.signal.throwIfAborted();
          if (!this.halt.signal.aborted) throw error;
          const fault = this.halt.signal.reason as ProviderFault;
          onFault(fault);
          return { kind: 'gave-up', fault };
        }
      },
    };
  }

  private async open(thread: Thread, tools: string): Promise<Answer> {
    const warmUp = this.warmUps.get(tools);
    if (warmUp) return warmUp.then(() => this.ask(thread));
    const { cachesFrom } = this.parts;
    const pays = cachesFrom !== undefined && textTokens(tools) >= cachesFrom;
    const first = this.attempt(thread);
    this.warmUps.set(tools, pays ? Promise.allSettled([first]) : Promise.resolve());
    return this.ask(thread, first);
  }

  private async ask(
    thread: Thread,
    first: Promise<Answer | Failure> = this.attempt(thread),
  ): Promise<Answer> {
    let retries = 0;
    for (let outcome = await first; ; outcome = await this.attempt(thread)) {
      if (outcome.kind === 'turn' || outcome.kind === 'cap' || outcome.kind === 'gave-up') return outcome;
      const { kind, status, message, tool, delivery } = outcome;
      const isAdapted = kind === 'bad-request' && thread.exchange.adapt?.(message);
      const wait = isAdapted ? 0 : this.waitBeforeRetry(outcome, retries++);
      const fault = this.parts.context.redact<ProviderFault>({
        type: 'provider_error',
        kind,
        ...(status !== undefined && { status }),
        message,
        ...(tool !== undefined && { tool: thread.names.get(tool) }),
        retried: wait !== undefined,
      });
      thread.onFault(fault);
      if (wait === undefined) {
        if (kind === 'auth' || kind === 'unknown-model' || delivery === 'never') this.halt.abort(fault);
        return { kind: 'gave-up', fault };
      }
      await sleep(wait, undefined, { signal: this.signal });
    }
  }

  private waitBeforeRetry({ kind, retryAfterMs = 0 }: Failure, done: number): number | undefined {
    const { retries = DEFAULTS.retries, retryWaitMs = DEFAULTS.retryWaitMs } = this.parts.options;
    const mayPass = kind === 'rate-limit' || kind === 'outage';
    if (!mayPass || done >= retries || retryAfterMs > LONGEST_WAIT_MS) return undefined;
    // Rate limits are counted by the minute, so their waits grow faster.
    const grown = retryWaitMs * (kind === 'rate-limit' ? 4 : 2) ** done;
    return Math.max(retryAfterMs, retryWaitMs, Math.min(grown, LONGEST_WAIT_MS));
  }

  private attempt(thread: Thread): Promise<Answer | Failure> {
    return this.pace.run(() => this.send(thread), this.signal);
  }

  private async send(thread: Thread): Promise<Answer | Failure> {
    const { exchange, names, counted } = thread;
    const bytes = jsonBytes(exchange.body());
    const bound = counted.tokens + mostInputTokens(bytes - counted.bytes);
    const most = { input: bound + this.surplus, output: this.maxOutputTokens };
    const reservation = await this.parts.budget.reserve(most, this.billing);
    if (typeof reservation === 'string') return { kind: 'cap', message: reservation };

    const sentAt = performance.now();
    let used: Usage | 'lost' | undefined;
    try {
      this.signal.throwIfAborted();
      used = 'lost';
      // A signal of its own, as the SDKs leave their listeners on it.
      const reply = await exchange.send(AbortSignal.any([this.signal])).catch(garbledTurnIn);
      const duration_ms = Math.round(performance.now() - sentAt);
      const { text, modelId } = reply;
      const usage = (used = reply.usage ?? estimatedUsage(exchange, [text, reply.calls]));
      if (!usage.estimated) {
        thread.counted = { bytes, tokens: usage.input + usage.output };
        this.surplus = Math.max(this.surplus, usage.input - bound);
      }
      this.scripted ||= isScripted(modelId);
      this.pace.answered();
      const calls = reply.calls.map((call) => ({ ...call, tool: names.get(call.tool) ?? call.tool }));
      // Not every endpoint says that it cut a turn short.
      const isFull = !usage.estimated && usage.output >= this.maxOutputTokens;
      const stop = reply.cut ?? (isFull ? 'length' : calls.length > 0 ? 'calls' : 'answer');
      const cost_usd = this.billing.tariff ? costOf(usage, this.billing.tariff) : null;
      return { kind: 'turn', calls, turn: { text, stop, model_id: modelId, usage, cost_usd, duration_ms } };
    } catch (error) {
      this.signal.throwIfAborted();
      const failure = failureOf(error, this.parts.endpoint, [...names.keys()]);
      if (failure.delivery !== 'lost') used = undefined;
      if (failure.kind === 'rate-limit') this.slowDown(failure, sentAt);
      return failure;
    } finally {
      if (performance.now() - sentAt > CROWDED_MS) this.pace.narrow(sentAt);
      reservation.settle(used);
    }
  }

  /** The limit is the account's, so the model's other trials wait too. */
  private slowDown({ retryAfterMs = 0 }: Failure, sentAt: number): void {
    this.pace.narrow(sentAt);
    if (retryAfterMs <= LONGEST_WAIT_MS) this.pace.holdFor(retryAfterMs);
  }
}

function isScripted(name: string | undefined): boolean {
  return name?.startsWith?.('scripted') ?? false;
}

/** The reply has joined the conversation by now. */
function estimatedUsage(exchange: Exchange, said: unknown): Usage {
  const output = textTokens(JSON.stringify(said));
  const input = Math.max(1, textTokens(JSON.stringify(exchange.body())) - output);
  return { input, output, cache_read: 0, cache_write: 0, estimated: true };
}
