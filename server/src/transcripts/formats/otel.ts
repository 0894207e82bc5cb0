import { parsed, type Json, type JsonObject } from '../../formats/json.ts';
import { idOf, stringOf, uniqueKey, usageOf } from '../content.ts';
import { Conversation } from '../conversation.ts';
import type { Reader, Sink, Source } from '../episode.ts';
import { itemsIn, type Item } from './messages.ts';
import { spansIn, type Span } from './spans.ts';

/** Spans come in any order, so a trace is held until so many characters are, or the files end. */
const HELD_SIZE = 24_000_000;
const SPAN_SIZE = 600;
const MODEL_OPERATIONS = new Set<Json | undefined>(['chat', 'generate_content', 'text_completion']);
const SILENT: Record<'input' | 'output', Item[]> = { input: [], output: [] };
const DEEPEST_NESTING = 16;
const CONTENT = ['gen_ai.tool.call.id', 'gen_ai.tool.call.arguments', 'gen_ai.tool.call.result'] as const;
const [CALL_ID, ARGUMENTS, RESULT] = CONTENT;

interface Held {
  source: Source;
  spans: Map<string, Span>;
  size: number;
}

/** OpenTelemetry's GenAI and MCP spans. One trace is one conversation. */
export class OtelReader implements Reader {
  /** The one that was last added to comes last. */
  private readonly traces = new Map<string, Held>();
  private size = 0;
  private latest?: string;

  constructor(private readonly sink: Sink) {}

  read(record: JsonObject, file: string, line: number): 'otel' | undefined {
    const spans = spansIn(record);
    for (const span of spans ?? []) {
      const key = span.trace || file;
      const held = this.traces.get(key) ?? {
        source: { format: 'otel', file, line },
        spans: new Map(),
        size: 0,
      };
      if (key !== this.latest) this.traces.delete(key);
      this.traces.set((this.latest = key), held);
      held.spans.set(span.id ?? `#${held.spans.size}`, span);
      held.size += span.size + SPAN_SIZE;
      this.size += span.size + SPAN_SIZE;
      if (this.size > HELD_SIZE) this.release(HELD_SIZE / 2);
    }
    return spans && 'otel';
  }

  end(): void {
    this.release(0);
  }

  private release(downTo: number): void {
    for (const [key, { source, spans, size }] of this.traces) {
      if (this.size <= downTo) return;
      this.traces.delete(key);
      this.size -= size;
      readTrace(new Conversation(this.sink, source), spans);
    }
  }
}

function toolOf({ attributes, name }: Span): string | undefined {
  const named = stringOf(attributes['gen_ai.tool.name']);
  const operation = attributes['mcp.method.name'] ?? attributes['gen_ai.operation.name'];
  if (operation === undefined) return named;
  if (operation !== 'execute_tool' && operation !== 'tools/call') return undefined;
  return named ?? /^\S+ (.+)/.exec(name)?.[1];
}

/** The agent, the MCP client and the server may each have a span for one call. The outermost stands for all. */
function toolSpans(spans: Map<string, Span>): Map<Span, string> {
  const tools = new Map<Span, string>();
  for (const span of spans.values()) {
    const tool = toolOf(span);
    if (tool === undefined) continue;
    let outermost = span;
    let above = spans.get(span.parent ?? '');
    for (let depth = 0; above && depth < DEEPEST_NESTING; depth++, above = spans.get(above.parent ?? '')) {
      if (above.attributes['gen_ai.operation.name'] === 'invoke_agent') break;
      if (toolOf(above)?.endsWith(tool)) outermost = above;
    }
    if (outermost === span) {
      tools.set(span, tool);
      continue;
    }
    outermost.failed ||= span.failed;
    outermost.statusMessage ??= span.statusMessage;
    for (const key of CONTENT) outermost.attributes[key] ??= span.attributes[key];
  }
  return tools;
}

function messagesOf({ attributes }: Span, side: 'input' | 'output'): Item[] {
  const value = attributes[`gen_ai.${side}.messages`];
  return itemsIn(typeof value === 'string' ? parsed(value) : value);
}

function readTrace(conversation: Conversation, byId: Map<string, Span>): void {
  const tools = toolSpans(byId);
  const spans = [...byId.values()].sort((a, b) => a.start - b.start || 0);
  const said = new Map(
    spans
      .filter(({ attributes }) => attributes['gen_ai.input.messages'] ?? attributes['gen_ai.output.messages'])
      .map((span) => [span, { input: messagesOf(span, 'input'), output: messagesOf(span, 'output') }]),
  );
  // A tool's span often lacks the content that the model's messages have.
  const [asked, answered] = [
    new Map<string, Item & { kind: 'call' }>(),
    new Map<string, Item & { kind: 'result' }>(),
  ];
  for (const item of [...said.values()].flatMap(({ input, output }) => [...input, ...output])) {
    if (item.kind === 'call' && item.id) asked.set(item.id, item);
    if (item.kind === 'result' && item.id) answered.set(item.id, item);
  }
  const taken = new Set([...tools.keys()].map(({ attributes }) => idOf(attributes[CALL_ID])));
  const spannedWithoutId = new Set(
    [...tools].flatMap(([span, tool]) => (span.attributes[CALL_ID] ? [] : tool)),
  );
  const addUnspanned = (items: Item[]): void => {
    for (const call of items) {
      if (call.kind !== 'call' || (call.id && taken.has(call.id)) || spannedWithoutId.has(call.name))
        continue;
      taken.add(call.id);
      conversation.call({ ...call, key: uniqueKey(call.id) });
      const result = answered.get(call.id ?? '');
      if (result) conversation.result(call.id, result.content, result.isError);
    }
  };

  let request: string | undefined;
  for (const span of spans) {
    const { attributes, start, end } = span;
    const key = span.id && span.trace && `${span.trace} ${span.id}`;
    const name = tools.get(span);
    if (name !== undefined) {
      const id = idOf(attributes[CALL_ID]);
      const given = attributes[ARGUMENTS] ?? asked.get(id ?? '')?.arguments;
      conversation.call({ id, key: uniqueKey(id) ?? (key || undefined), name, arguments: given, at: start });
      const complaint = span.failed ? (span.statusMessage ?? attributes['error.type']) : undefined;
      conversation.result(
        id,
        attributes[RESULT] ?? answered.get(id ?? '')?.content ?? complaint,
        span.failed,
        end,
      );
      continue;
    }
    const { input, output } = said.get(span) ?? SILENT;
    const at = input.findLastIndex(({ kind }) => kind === 'request');
    const latest = input[at];
    if (latest?.kind === 'request' && latest.text !== request)
      conversation.request((request = latest.text), start);
    if (!MODEL_OPERATIONS.has(attributes['gen_ai.operation.name'] ?? (output.length > 0 ? 'chat' : null)))
      continue;
    addUnspanned(input.slice(at + 1).filter((item) => item.kind === 'call' && item.id));
    const count = (what: string): Json | undefined => attributes[`gen_ai.usage.${what}`];
    conversation.turn(
      output.map((item) => (item.kind === 'turn' ? item.text : '')).join(''),
      stringOf(attributes['gen_ai.response.model'] ?? attributes['gen_ai.request.model']),
      usageOf(count('input_tokens'), count('output_tokens'), count('cache_read.input_tokens')),
      key ? `turn ${key}` : undefined,
    );
    addUnspanned(output);
  }
  conversation.end();
}
