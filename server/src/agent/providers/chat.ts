import type { OpenAI } from 'openai';
import type { JsonObject } from '../../formats/json.ts';
import { callOf, flaggedText, usageOf, type Dialect, type Endpoint, type Reply } from './dialect.ts';
import { noTurnIn } from './http.ts';
import { openAiClient } from './openai-client.ts';

const CUTS: Partial<Record<string, Reply['cut']>> = { length: 'length', content_filter: 'refusal' };

/** A server without a parser for it leaves the model's thinking in the text, where it is no answer. */
const THINKING = /^\s*<think>.*?(?:<\/think>\s*|$)/s;

/** The request's settings, and those to use once the endpoint has refused them in these words. */
interface Settings {
  first: JsonObject;
  refusal: RegExp;
  second: JsonObject;
}

export function compatibleChat(endpoint: Endpoint): Dialect {
  const limit = endpoint.maxOutputTokens;
  // Servers that do not know the newer name ignore it, and the output would have no limit.
  return chat(endpoint, {
    first: { max_tokens: limit },
    refusal: /max_completion_tokens/,
    second: { max_completion_tokens: limit },
  });
}

export function qwenChat(endpoint: Endpoint): Dialect {
  const limit = endpoint.maxOutputTokens;
  const half = Math.floor(limit / 2);
  // Qwen's max_tokens does not count thinking, so a model that must think shares the limit.
  return chat(endpoint, {
    first: { max_tokens: limit, enable_thinking: false },
    refusal: /enable_thinking|restricted to True/i,
    second: { max_tokens: limit - half, thinking_budget: half },
  });
}

function chat(endpoint: Endpoint, { first, refusal, second }: Settings): Dialect {
  const client = openAiClient(endpoint);
  let settings = first;
  return ({ system, request, tools }) => {
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: 'system', content: system },
      { role: 'user', content: request },
    ];
    const declared = tools.map(({ name, description, inputSchema }): OpenAI.ChatCompletionFunctionTool => ({
      type: 'function',
      function: { name, description, parameters: inputSchema as OpenAI.FunctionParameters },
    }));
    let sentWith = settings;
    const body = (): OpenAI.ChatCompletionCreateParamsNonStreaming => ({
      model: endpoint.model,
      ...settings,
      messages,
      ...(declared.length > 0 && { tools: declared }),
    });
    return {
      body,
      add(results) {
        for (const result of results) {
          messages.push({ role: 'tool', tool_call_id: result.id, content: flaggedText(result) });
        }
      },
      async send(signal) {
        sentWith = settings;
        const completion = await client.chat.completions.create(body(), { signal });
        const choice = completion?.choices?.[0];
        if (!choice?.message) throw noTurnIn(completion);
        giveIds(choice.message.tool_calls ?? [], messages.length);
        const reply = replyOf(completion, choice);
        messages.push(choice.message);
        return reply;
      },
      adapt(words) {
        if (sentWith === second || !refusal.test(words)) return false;
        settings = second;
        return true;
      },
    };
  };
}

/** Results are paired by id, and some endpoints give none, or one for all. */
function giveIds(calls: OpenAI.ChatCompletionMessageToolCall[], turn: number): void {
  const seen = new Set<string>();
  for (const [index, call] of calls.entries()) {
    if (!call.id || seen.has(call.id)) call.id = `call_${turn}_${index}`;
    seen.add(call.id);
  }
}

function replyOf({ model, usage }: OpenAI.ChatCompletion, choice: OpenAI.ChatCompletion.Choice): Reply {
  const { refusal, tool_calls } = choice.message;
  const content = choice.message.content as string | { text?: string }[] | null;
  const calls = (tool_calls ?? []) as OpenAI.ChatCompletionMessageFunctionToolCall[];
  const said = Array.isArray(content) ? content.map(({ text }) => text).join('') : content;
  return {
    text: said?.replace(THINKING, '') || refusal || '',
    calls: calls.map((call) => callOf(call.id, call.function?.name, call.function?.arguments)),
    cut: refusal ? 'refusal' : CUTS[choice.finish_reason],
    modelId: model,
    usage: usageOf({
      input: usage?.prompt_tokens,
      // Some endpoints count reasoning only in the total.
      output: usage && Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
      cache_read: usage?.prompt_tokens_details?.cached_tokens,
      cache_write: usage?.prompt_tokens_details?.cache_write_tokens,
    }),
  };
}
