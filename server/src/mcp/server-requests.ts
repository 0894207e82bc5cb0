import type { Json } from '../formats/json.ts';

export type Answer = { result: Json } | { error: { code: number; message: string } };
/** `unwanted` fires when nobody waits for the answer any more. */
export type Answerer = (
  method: string,
  params: Json | undefined,
  unwanted?: AbortSignal,
) => Answer | undefined | Promise<Answer | undefined>;

/** No server is left waiting, and none is given anything. */
export function answerByDefault(method: string): Answer {
  switch (method) {
    case 'ping':
      return { result: {} };
    case 'roots/list':
      return { result: { roots: [] } };
    case 'elicitation/create':
      return { result: { action: 'decline' } };
    default:
      return { error: { code: -32601, message: `This client does not support ${method}.` } };
  }
}
