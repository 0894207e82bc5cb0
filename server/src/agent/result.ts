import { member, valueAt, type Json } from '../formats/json.ts';
import { exceedsDepth } from '../formats/limits.ts';
import type { ToolResult } from '../formats/trial.ts';
import type { Reply } from '../mcp/frame.ts';
import { readReply } from '../probe/tools/reading.ts';

export type Result = Omit<ToolResult, 'type' | 'id'>;

/** A result that no server gave. */
export function madeUp(source: Result['source'], isError: boolean, text: string): Result {
  return { source, is_error: isError, text, duration_ms: 0 };
}

/** A reply as a host hands it to a model. */
export function resultOf(reply: Reply, textOf: (result: Json) => string = toolText): Result {
  const common = { source: 'server', duration_ms: Math.round(reply.ms) } as const;
  if (reply.kind === 'lost')
    return { ...common, is_error: true, lost: true, text: `The server ${reply.message}.` };
  if (reply.kind === 'error')
    return { ...common, is_error: true, error_code: reply.code, text: readReply('', reply)!.text };
  if (exceedsDepth(reply.result))
    return { ...common, is_error: true, text: 'The result is nested too deeply to be read.' };
  return {
    ...common,
    is_error: Boolean(member(reply.result, 'isError')),
    text: textOf(reply.result),
    structured: member(reply.result, 'structuredContent'),
  };
}

function toolText(result: Json): string {
  const text = blocksText(member(result, 'content'));
  const structured = member(result, 'structuredContent');
  return text === '' && structured !== undefined ? JSON.stringify(structured) : text;
}

/** Content blocks or a resource's contents. What is not text is only named. */
export function blocksText(blocks: Json | undefined): string {
  return Array.isArray(blocks) ? blocks.map(blockText).join('\n') : blocks ? blockText(blocks) : '';
}

function blockText(block: Json): string {
  const text = member(block, 'text') ?? valueAt(block, ['resource', 'text']);
  if (typeof text === 'string') return text;
  const about = member(block, 'resource') ?? block;
  const words = [member(block, 'type'), ...['name', 'uri', 'mimeType'].map((key) => member(about, key))];
  return `[${words.filter((word) => typeof word === 'string').join(' ')}]`;
}
