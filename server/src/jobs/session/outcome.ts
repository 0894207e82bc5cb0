import { resultOf } from '../../agent/result.ts';
import type { JobContext } from '../../formats/job.ts';
import { isObject, member, type Json } from '../../formats/json.ts';
import type { Block, CallOutcome } from '../../formats/session.ts';
import { clip, count } from '../../formats/words.ts';
import { textTokens } from '../../lint/tokens.ts';
import type { Reply } from '../../mcp/frame.ts';

/** For all the blocks of one result. The frame holds the rest. */
const TEXT_ROOM = 1_000_000;
const MEDIA_ROOM = 16_000_000;
const MOST_BLOCKS = 500;
const MOST_FAULTS = 20;
const COUNTED_LENGTH = 100_000;
/** An `img` element runs no script of an SVG, and loads nothing that it names. */
const MEDIA_TYPE = /^(image|audio)\/[\w.+-]+$/i;

/** As sentences. Undefined if the schema cannot judge. */
export async function describeFaults(schema: Json | undefined, value: Json): Promise<string[] | undefined> {
  const { faultsOf } = await import('../../probe/arguments/validator.ts');
  return faultsOf(schema, value)
    ?.slice(0, MOST_FAULTS)
    .map(({ path, message }) => `${path.length > 0 ? `"${path.join('.')}"` : 'The value'} ${message}.`);
}

/** A reply as the user reads it. Secrets go before any text is cut, or a part of one could stay. */
export async function outcomeOf(
  reply: Reply,
  outputSchema: Json | undefined,
  redact: JobContext['redact'],
): Promise<CallOutcome> {
  const duration_ms = Math.round(reply.ms);
  if (reply.kind === 'lost')
    return {
      status: 'lost',
      message: `The server ${reply.message}.`,
      blocks: [],
      duration_ms,
      seq: reply.sent.seq,
    };
  const { seq, text } = reply.received;
  const common = { duration_ms, seq, bytes: Buffer.byteLength(text) };
  if (reply.kind === 'error') {
    const data = redact(member(reply.error, 'data'));
    const message = `Error ${reply.code ?? 'without a code'}: ${clip(redact(reply.message), 5000)}`;
    return {
      ...common,
      status: 'error',
      message,
      blocks: fitted(data === undefined ? [] : [json('data', data)]),
    };
  }
  const { result } = reply;
  const blocks = fitted(blocksOf(redact(result)));
  if (member(result, 'resultType') === 'input_required') {
    const message = 'The server wants input that was not given: it asks for a model, or asked too often.';
    return { ...common, status: 'error', message, blocks };
  }
  const tokens = Array.isArray(member(result, 'content')) ? tokensIn(resultOf(reply).text) : undefined;
  if (member(result, 'isError'))
    return { ...common, status: 'error', message: 'The tool reports an error.', blocks, tokens };
  return { ...common, status: 'result', blocks, tokens, faults: await outputFaults(outputSchema, result) };
}

async function outputFaults(schema: Json | undefined, result: Json): Promise<string[] | undefined> {
  if (!isObject(schema)) return undefined;
  const structured = member(result, 'structuredContent');
  return structured === undefined ? ['It has no "structuredContent".'] : describeFaults(schema, structured);
}

/** A long text is judged by its start. */
function tokensIn(text: string): number {
  return Math.round(textTokens(text.slice(0, COUNTED_LENGTH)) * Math.max(1, text.length / COUNTED_LENGTH));
}

const json = (label: string | undefined, value: Json): Block => ({
  kind: 'text',
  label,
  text: JSON.stringify(value),
});

function stringAt(value: Json | undefined, key: string): string | undefined {
  const found = member(value, key);
  return typeof found === 'string' ? found : undefined;
}

function blocksOf(result: Json): Block[] {
  const [content, contents, messages, structured] = [
    'content',
    'contents',
    'messages',
    'structuredContent',
  ].map((key) => member(result, key));
  const list = [content, contents, messages].find(Array.isArray) as Json[] | undefined;
  if (!list && structured === undefined) return [json(undefined, result)];
  const blocks = (list ?? []).map((entry) =>
    list === messages ? blockOf(member(entry, 'content') ?? entry, stringAt(entry, 'role')) : blockOf(entry),
  );
  return structured === undefined ? blocks : [json('structuredContent', structured), ...blocks];
}

function blockOf(entry: Json, role?: string): Block {
  const inner = member(entry, 'resource') ?? entry;
  const [text, uri, mime] = ['text', 'uri', 'mimeType'].map((key) => stringAt(inner, key));
  if (member(entry, 'type') === 'resource_link' && uri !== undefined)
    return { kind: 'link', label: role, uri, name: stringAt(entry, 'name') };
  const label = [role, uri].filter(Boolean).join(' · ') || undefined;
  if (text !== undefined) return { kind: 'text', label, text };
  const data = stringAt(inner, 'data') ?? stringAt(inner, 'blob');
  if (data === undefined) return json(label, entry);
  const kind = MEDIA_TYPE.exec(mime ?? '')?.[1]?.toLowerCase() as 'image' | 'audio' | undefined;
  if (kind && mime) return { kind, label, mime, data };
  if (/^text\/|[/+](json|xml)\b/.test(mime ?? ''))
    return { kind: 'text', label, text: Buffer.from(data, 'base64').toString() };
  return binary(label, mime, data);
}

function binary(label: string | undefined, mime: string | undefined, data: string): Block {
  return { kind: 'binary', label, mime, bytes: Buffer.byteLength(data, 'base64') };
}

function fitted(blocks: Block[]): Block[] {
  let [textRoom, mediaRoom] = [TEXT_ROOM, MEDIA_ROOM];
  const shown = blocks.slice(0, MOST_BLOCKS).map((block): Block => {
    if ('data' in block)
      return (mediaRoom -= block.data.length) < 0 ? binary(block.label, block.mime, block.data) : block;
    if (block.kind !== 'text') return block;
    const text = block.text.slice(0, textRoom);
    textRoom -= text.length;
    return text === block.text ? block : { ...block, text, full_length: block.text.length };
  });
  const rest = blocks.length - shown.length;
  return rest > 0 ? [...shown, { kind: 'text', label: count(rest, 'more block'), text: '' }] : shown;
}
