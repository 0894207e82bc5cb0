import type { OpenAI } from 'openai';
import { callOf, flaggedText, usageOf, type Dialect, type Endpoint, type Reply } from './dialect.ts';
import { noTurnIn } from './http.ts';
import { openAiClient } from './openai-client.ts';

export function openAiResponses(endpoint: Endpoint): Dialect {
  const client = openAiClient(endpoint);
  let asksForReasoning = true;
  return ({ system, request, tools }) => {
    const input: OpenAI.Responses.ResponseInput = [{ role: 'user', content: request }];
    const declared = tools.map(({ name, description, inputSchema }): OpenAI.Responses.FunctionTool => ({
      type: 'function',
      name,
      description,
      parameters: inputSchema as Record<string, unknown>,
      // Left out, it lets the API rewrite the schema.
      strict: false,
    }));
    let hasAsked = false;
    const body = (): OpenAI.Responses.ResponseCreateParamsNonStreaming => ({
      model: endpoint.model,
      max_output_tokens: endpoint.maxOutputTokens,
      store: false,
      ...(asksForReasoning && { include: ['reasoning.encrypted_content'] }),
      instructions: system,
      input,
      ...(declared.length > 0 && { tools: declared }),
    });
    return {
      body,
      add(results) {
        for (const result of results) {
          input.push({ type: 'function_call_output', call_id: result.id, output: flaggedText(result) });
        }
      },
      async send(signal) {
        hasAsked = asksForReasoning;
        const response = await client.responses.create(body(), { signal });
        if (!Array.isArray(response?.output) || response.error) throw noTurnIn(response);
        const reply = replyOf(response);
        input.push(...(response.output as OpenAI.Responses.ResponseInput));
        return reply;
      },
      adapt(refusal) {
        // Some models that do not reason refuse the request for it.
        if (!hasAsked || !/encrypted content is not supported/i.test(refusal)) return false;
        asksForReasoning = false;
        return true;
      },
    };
  };
}

function replyOf({ output, incomplete_details, model, usage }: OpenAI.Responses.Response): Reply {
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  const reason = incomplete_details?.reason;
  const refused = reason === 'content_filter' || parts.some(({ type }) => type === 'refusal');
  return {
    text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
    calls: output.flatMap((item) =>
      item.type === 'function_call' ? callOf(item.call_id, item.name, item.arguments) : [],
    ),
    cut: refused ? 'refusal' : reason && 'length',
    modelId: model,
    usage: usageOf({
      input: usage?.input_tokens,
      output: usage?.output_tokens,
      cache_read: usage?.input_tokens_details?.cached_tokens,
      cache_write: usage?.input_tokens_details?.cache_write_tokens,
    }),
  };
}
