import { OpenAI } from 'openai';
import type { Endpoint } from './dialect.ts';
import { bearerFetch, CLIENT_OPTIONS } from './http.ts';

export function openAiClient({ baseUrl, key }: Endpoint): OpenAI {
  // Without an apiKey the SDK would take OPENAI_API_KEY. The stand-in is never sent.
  return new OpenAI({ ...CLIENT_OPTIONS, baseURL: baseUrl, apiKey: key ?? 'none', fetch: bearerFetch(key) });
}
