import type { Json, JsonObject } from './json.ts';
import type { ProviderFault } from './trial.ts';

// What crosses between a job and the editor's own language models.

export interface EditorCall {
  id: string;
  name: string;
  input: JsonObject;
}

export type EditorMessage =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls: EditorCall[] }
  | { role: 'results'; results: { id: string; text: string }[] };

export interface EditorRequest {
  /** VENDOR/ID, or an id or family alone. */
  model: string;
  messages: EditorMessage[];
  tools: readonly { name: string; description?: string; inputSchema: Json }[];
}

export type EditorAnswer =
  | { text: string; calls: EditorCall[]; modelId: string }
  | { fault: Pick<ProviderFault, 'message'> & { kind?: ProviderFault['kind'] } };
