import { estimateTokenCount } from 'tokenx';
import { isObject, type Json } from '../formats/json.ts';

/** An estimate: each model has its own tokenizer. */
export function textTokens(text: string): number {
  return estimateTokenCount(text);
}

/** What hosts show a model of a tool: its name, description and input schema, as compact JSON. */
export function shownToModel(raw: Json): string {
  if (!isObject(raw)) return JSON.stringify(raw);
  const { name, description, inputSchema } = raw;
  return JSON.stringify({ name, description, inputSchema });
}

/** An estimate of what one tool adds to every request. */
export function toolTokens(raw: Json): number {
  return textTokens(shownToModel(raw));
}
