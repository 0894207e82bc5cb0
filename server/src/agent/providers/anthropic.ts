import { Anthropic } from '@anthropic-ai/sdk';
import { callOf, usageOf, type Dialect, type Endpoint, type Reply } from './dialect.ts';
import { bearerFetch, CLIENT_OPTIONS, noTurnIn } from './http.ts';

const CUTS: Partial<Record<string, Reply['cut']>> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
};

export function anthropicMessages({ baseUrl, key, model, maxOutputTokens }: Endpoint): Dialect {
  const client = new Anthropic({ ...CLIENT_OPTIONS, baseURL: baseUrl, apiKey: key, fetch: bearerFetch(key) });
  return ({ system, request, tools }) => {
    const messages: Anthropic.MessageParam[] = [{ role: 'user', content: request }];
    const declared = tools.map(({ name, description, inputSchema }, index): Anthropic.Tool => ({
      name,
      description,
      input_schema: inputSchema as Anthropic.Tool.InputSchema,
      // The tools come first in the prompt, and are what trials share.
      ...(index === tools.length - 1 && { cache_control: { type: 'ephemeral' } }),
    }));
    const body = (): Anthropic.MessageCreateParamsNonStreaming => ({
      model,
      max_tokens: maxOutputTokens,
      system,
      messages,
      ...(declared.length > 0 && { tools: declared }),
    });
    return {
      body,
      add(results) {
        const content = results.map(({ id, text, isError }): Anthropic.ToolResultBlockParam => ({
          type: 'tool_result',
          tool_use_id: id,
          // The API refuses an error without content.
          content: isError ? text || 'Error' : text,
          is_error: isError,
        }));
        messages.push({ role: 'user', content });
      },
      async send(signal) {
        const message = await client.messages.create(body(), { signal });
        if (!Array.isArray(message?.content)) throw noTurnIn(message);
        const reply = replyOf(message);
        messages.push({ role: 'assistant', content: message.content as Anthropic.ContentBlockParam[] });
        return reply;
      },
    };
  };
}

function replyOf({ content, stop_reason, model, usage }: Anthropic.Message): Reply {
  const cut = CUTS[stop_reason ?? ''];
  const cache_read = usage?.cache_read_input_tokens ?? 0;
  const cache_write = usage?.cache_creation_input_tokens ?? 0;
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    calls: content.flatMap((block) => {
      if (block.type !== 'tool_use') return [];
      // A call that was cut off still comes as an object, which lacks some of what the model meant.
      const isPartial = cut !== undefined && block === content.at(-1);
      return callOf(block.id, block.name, isPartial ? `${JSON.stringify(block.input)}…` : block.input);
    }),
    cut,
    modelId: model,
    usage: usageOf({
      input: usage?.input_tokens + cache_read + cache_write,
      output: usage?.output_tokens,
      cache_read,
      cache_write,
    }),
  };
}
