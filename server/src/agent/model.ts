import type { Config } from '../formats/config.ts';
import type { JobContext } from '../formats/job.ts';
import type { Json, JsonObject } from '../formats/json.ts';
import type { Price } from '../formats/run-config.ts';
import type { ModelTurn, ProviderFault } from '../formats/trial.ts';

// What the agent loop needs of a model. Nothing here can carry a case's expectations.

/** A tool as the server lists it. The schema goes to the provider unchanged. */
export interface ModelTool {
  name: string;
  description?: string;
  inputSchema: Json;
}

export interface Opening {
  system: string;
  request: string;
  tools: readonly ModelTool[];
}

export interface ModelCall {
  /** The provider's, to pair the result with. */
  id: string;
  tool: string;
  /** Empty if they were unparsable. */
  arguments: JsonObject;
  /** What the model sent, where that was no JSON object. */
  unparsable?: string;
}

export interface CallResult {
  /** Its call's. */
  id: string;
  text: string;
  isError: boolean;
}

export type Answer =
  | { kind: 'turn'; turn: Omit<ModelTurn, 'type' | 'calls'>; calls: ModelCall[] }
  /** No retry is left, or none would help. The fault has been reported too. */
  | { kind: 'gave-up'; fault: ProviderFault }
  /** The request might have crossed the cap, so it was not sent. */
  | { kind: 'cap'; message: string };

export interface Conversation {
  /**
   * The next turn, given a result for each call of the last one (none at first). It waits for its place
   * among the model's requests, retries and bills. It rejects only when the job is cancelled.
   */
  next(results: readonly CallResult[]): Promise<Answer>;
}

export interface Model {
  /** PROVIDER:NAME. */
  id: string;
  /** The endpoint says that no real model is behind it. Known after its first answer. */
  readonly scripted: boolean;
  price?: Price;
  /** The generation settings, as `settingsOf` gives them. */
  settings: JsonObject;
  /** `onFault` hears of each failed request, retried or not. */
  start(opening: Opening, onFault: (fault: ProviderFault) => void): Conversation;
}

export interface ModelOptions {
  /** The workspace, for its `.env`. Keys that are read there never enter `process.env`. */
  root: string;
  config: Config;
  /** US dollars. */
  maxCost?: number;
  /** Each of so many shards gets an equal part of the cap. */
  shard?: { count: number };
  /** The most requests that one model has under way. */
  concurrency?: number;
  retries?: number;
  retryWaitMs?: number;
  /** Between one model's requests. */
  pauseMs?: number;
  /** The model that writes texts, if it is not the first of the list. */
  draftModel?: string;
}

/** A trial, as far as it is known before it runs. */
export interface PlannedConversation {
  model: Model;
  opening: Opening;
  /** How many requests it will likely take. */
  turns: number;
  /** How long each answer will likely be, if not as short as a trial's turn. */
  turnTokens?: number;
}

export interface Spending {
  /** Of the models that have a price. */
  cost_usd: number;
  tokens: number;
  cap_usd: number;
}

export type OnEstimate = (figures: Omit<Spending, 'cap_usd'> & { least_cap_usd: number }) => void;

/** The models of one run, under one cap. */
export interface Models {
  list: Model[];
  drafter: Model;
  /** What the run will likely spend. Throws an `InputError` that names the cap it needs, if that is higher. */
  estimate(plan: readonly PlannedConversation[], onEstimate?: OnEstimate): Spending;
  spent(): Spending;
}

/**
 * `openModels` in models.ts. With no specs: EVAL_MODELS, or else the default model. A bad spec, a missing
 * key and an unknown price are each an `InputError`. Keys go to `context.keepSecret`.
 */
export type OpenModels = (
  specs: readonly string[],
  options: ModelOptions,
  context: JobContext,
) => Promise<Models>;

/**
 * `settingsOf` in settings.ts: the generation settings of PROVIDER:NAME. Replay digests them, so they need
 * no key, SDK or environment, and are the same on every machine.
 */
export type SettingsOf = (id: string, config: Config) => JsonObject;
