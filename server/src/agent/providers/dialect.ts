import { isObject } from '../../formats/json.ts';
import type { ModelTurn, Usage } from '../../formats/trial.ts';
import type { CallResult, ModelCall, Opening } from '../model.ts';

export interface Endpoint {
  baseUrl: string;
  key?: string;
  /** The model's name there. */
  model: string;
  maxOutputTokens: number;
}

export interface Reply {
  text: string;
  calls: ModelCall[];
  /** Set if the model did not end the turn of its own accord. */
  cut?: Extract<ModelTurn['stop'], 'length' | 'refusal'>;
  modelId?: string;
  usage?: Usage;
}

/** One conversation, kept in a provider's own shapes so that its turns go back as they came. */
export interface Exchange {
  add(results: readonly CallResult[]): void;
  /** What `send` would send. */
  body(): object;
  /** A reply joins the conversation. A failure leaves it as it was. */
  send(signal: AbortSignal): Promise<Reply>;
  /** Changes the request to suit this refusal, if it knows how. */
  adapt?(refusal: string): boolean;
}

export type Dialect = (opening: Opening) => Exchange;

/** Endpoints send arguments as JSON text, as an object or, for none, as nothing. */
export function callOf(id: string, name: string | undefined, given: unknown): ModelCall {
  const call = { id, tool: name ?? '', arguments: {} };
  const text = typeof given === 'string' ? given : JSON.stringify(given ?? {});
  try {
    const parsed: unknown = JSON.parse(text.trim() || '{}');
    if (isObject(parsed)) return { ...call, arguments: parsed };
  } catch {
    // Reported below, like JSON that is no object.
  }
  return { ...call, unparsable: text };
}

/** Some endpoints fill in zeros where they did not count. */
export function usageOf(counts: Partial<Record<keyof Usage, unknown>>): Usage | undefined {
  const whole = (count: unknown): number => (typeof count === 'number' && count > 0 ? Math.ceil(count) : 0);
  const input = whole(counts.input);
  const cache_read = Math.min(whole(counts.cache_read), input);
  const cache_write = Math.min(whole(counts.cache_write), input - cache_read);
  return input === 0 ? undefined : { input, output: whole(counts.output), cache_read, cache_write };
}

/** For the dialects that have no flag for a failed call. */
export function flaggedText({ text, isError }: CallResult): string {
  return isError ? `Error: ${text}` : text;
}
