import { isObject, type Json, type JsonObject } from '../../formats/json.ts';
import { idOf, objectOf, objectsOf, stringOf, wordsIn } from '../content.ts';
import type { CallSeen } from '../conversation.ts';

/** One thing that a message says, in whichever of the APIs' shapes. */
export type Item =
  | { kind: 'request' | 'turn'; text: string }
  | ({ kind: 'call' } & CallSeen)
  | { kind: 'result'; id?: string; content?: Json; isError?: boolean };

const flagOf = ({ is_error, isError, status }: JsonObject): boolean | undefined => {
  const flag = is_error ?? isError;
  return typeof flag === 'boolean' ? flag : status === 'error' || status === 'failed' || undefined;
};

function callOf(id: Json | undefined, { name, arguments: given, input }: JsonObject, server?: Json): Item[] {
  if (typeof name !== 'string' || name === '') return [];
  return [{ kind: 'call', id: idOf(id), name, arguments: given ?? input, server: stringOf(server) }];
}

/** Messages of Chat Completions or of OpenTelemetry, or items of Responses. */
export function itemsIn(messages: Json | undefined): Item[] {
  const items: Item[] = [];
  for (const message of objectsOf(messages)) addItems(message, items);
  return items;
}

function addItems(message: JsonObject, items: Item[]): unknown {
  const { type, role, content } = message;
  if (type === 'function_call' || type === 'custom_tool_call') {
    const server = /^mcp__(.+?)(?:__)?$/.exec(stringOf(message.namespace) ?? '')?.[1];
    return items.push(...callOf(message.call_id ?? message.id, message, server));
  }
  if (type === 'function_call_output' || type === 'custom_tool_call_output')
    return items.push({
      kind: 'result',
      id: idOf(message.call_id),
      content: message.output,
      isError: flagOf(message),
    });
  if (type === 'mcp_call') return items.push(...hostedCall(message));

  const parts = message.parts ?? content;
  const before = items.length;
  if (role === 'assistant') {
    items.push({ kind: 'turn', text: wordsIn(parts) });
    for (const call of objectsOf(message.tool_calls))
      items.push(...callOf(call.id, objectOf(call.function ?? call.custom ?? call)));
    if (isObject(message.function_call)) items.push(...callOf(undefined, message.function_call));
  }
  for (const part of objectsOf(parts)) items.push(...partItems(part));
  if (items.length > before) return;
  if (role === 'user') items.push({ kind: 'request', text: wordsIn(parts) });
  if (role === 'tool' || role === 'function')
    items.push({ kind: 'result', id: idOf(message.tool_call_id), content, isError: flagOf(message) });
}

function partItems(part: JsonObject): Item[] {
  const { type } = part;
  if (type === 'tool_call' || type === 'tool_use') return callOf(part.id, part);
  if (type === 'tool_result')
    return [
      { kind: 'result', id: idOf(part.tool_use_id), content: part.content, isError: part.is_error === true },
    ];
  if (type !== 'tool_call_response') return [];
  return [
    { kind: 'result', id: idOf(part.id), content: part.response ?? part.result, isError: flagOf(part) },
  ];
}

/** The provider calls the server itself, so one item holds both the call and its result. */
function hostedCall(item: JsonObject): Item[] {
  const { id, error, output, status } = item;
  const call = callOf(id, item, item.server_label);
  const isError = Boolean(error) || status === 'failed';
  if (call.length === 0 || (!isError && (output ?? undefined) === undefined)) return call;
  const said = isObject(error) ? (error.content ?? error.message ?? error) : error;
  return [...call, { kind: 'result', id: idOf(id), content: (said || output) ?? undefined, isError }];
}
