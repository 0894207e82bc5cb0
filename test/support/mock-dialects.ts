// Each provider's wire format, to and from the neutral shapes of mock-provider.ts.

const parsed = (given) => {
  try {
    return typeof given === 'string' ? JSON.parse(given) : given;
  } catch {
    return given;
  }
};
const asText = (given) => (typeof given === 'string' ? given : JSON.stringify(given));
const tool = (name, description, inputSchema) => ({ name, description, inputSchema });
const call = (id, name, given) => ({ id, name, arguments: parsed(given) });
const flagged = (id, text) => ({
  id,
  text: text.replace(/^Error: /, ''),
  isError: text.startsWith('Error: '),
});
const openAiError = (status, message) => ({ error: { message, type: 'error', param: null, code: null } });

/** Items are `{ text, calls }` from the model and `{ results }` for it, in order. */
function turnsOf(items) {
  const turns = [];
  for (const { text = '', calls = [], results } of items) {
    if (!results && (turns.length === 0 || turns.at(-1).results.length > 0)) {
      turns.push({ text: '', calls: [], results: [] });
    }
    const turn = turns.at(-1);
    turn.text += text ?? '';
    turn.calls.push(...calls);
    turn.results.push(...(results ?? []));
  }
  return turns;
}

const anthropic = {
  path: /^\/v1\/messages$/,
  read: ({ model, system, messages: [first, ...rest], tools = [] }) => ({
    model,
    system,
    request: first.content,
    tools: tools.map((each) => tool(each.name, each.description, each.input_schema)),
    turns: turnsOf(
      rest
        .flatMap(({ content }) => content)
        .map((block) => {
          if (block.type === 'tool_use') return { calls: [call(block.id, block.name, block.input)] };
          if (block.type !== 'tool_result') return { text: block.text };
          return { results: [{ id: block.tool_use_id, text: block.content, isError: block.is_error }] };
        }),
    ),
  }),
  write: ({ model, text, calls, cut, usage, signature }) => ({
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    content: [
      { type: 'thinking', thinking: 'Let me see.', signature },
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map((each) => ({ type: 'tool_use', id: each.id, name: each.name, input: each.arguments })),
    ],
    stop_reason:
      { length: 'max_tokens', refusal: 'refusal' }[cut] ?? (calls.length ? 'tool_use' : 'end_turn'),
    usage: usage && {
      input_tokens: usage.input - usage.cache_read - usage.cache_write,
      output_tokens: usage.output,
      cache_read_input_tokens: usage.cache_read,
      cache_creation_input_tokens: usage.cache_write,
    },
  }),
  error: (status, message) => ({ type: 'error', error: { type: 'api_error', message } }),
};

const responses = {
  path: /^\/v1\/responses$/,
  read: ({ model, instructions, input: [first, ...rest], tools = [] }) => ({
    model,
    system: instructions,
    request: first.content,
    tools: tools.map((each) => tool(each.name, each.description, each.parameters)),
    turns: turnsOf(
      rest.map((item) => {
        if (item.type === 'function_call') return { calls: [call(item.call_id, item.name, item.arguments)] };
        if (item.type === 'function_call_output') return { results: [flagged(item.call_id, item.output)] };
        return { text: item.content?.[0].text };
      }),
    ),
  }),
  write: ({ model, text, calls, cut, usage, signature }) => ({
    id: 'resp_1',
    object: 'response',
    model,
    status: cut ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: cut ? { reason: cut === 'length' ? 'max_output_tokens' : 'content_filter' } : null,
    output: [
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: signature },
      ...(text ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
      ...calls.map((each) => ({
        type: 'function_call',
        call_id: each.id,
        name: each.name,
        arguments: asText(each.arguments),
      })),
    ],
    usage: usage && {
      input_tokens: usage.input,
      output_tokens: usage.output,
      input_tokens_details: { cached_tokens: usage.cache_read, cache_write_tokens: usage.cache_write },
    },
  }),
  error: openAiError,
};

const chat = {
  path: /^\/v1\/chat\/completions$/,
  read: ({ model, messages: [system, first, ...rest], tools = [] }) => ({
    model,
    system: system.content,
    request: first.content,
    tools: tools.map(({ function: each }) => tool(each.name, each.description, each.parameters)),
    turns: turnsOf(
      rest.map(({ role, content, tool_calls, tool_call_id }) =>
        role === 'tool'
          ? { results: [flagged(tool_call_id, content)] }
          : {
              text: content,
              calls: tool_calls?.map(({ id, function: each }) => call(id, each.name, each.arguments)),
            },
      ),
    ),
  }),
  write({ model, text, calls, cut, usage, signature }) {
    const tool_calls = calls.map(({ id, name, arguments: given }) => ({
      id,
      type: 'function',
      function: { name, arguments: asText(given) },
    }));
    const message = { role: 'assistant', content: text || null, reasoning_content: signature };
    const ending = calls.length ? 'tool_calls' : 'stop';
    return {
      id: 'chatcmpl-1',
      object: 'chat.completion',
      model,
      choices: [
        {
          index: 0,
          message: calls.length ? { ...message, tool_calls } : message,
          finish_reason: { length: 'length', refusal: 'content_filter' }[cut] ?? ending,
        },
      ],
      usage: usage && {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        prompt_tokens_details: { cached_tokens: usage.cache_read, cache_write_tokens: usage.cache_write },
      },
    };
  },
  error: openAiError,
};

const gemini = {
  path: /^\/v1beta\/models\/(.+):generateContent$/,
  read: ({ systemInstruction, contents: [first, ...rest], tools }, path) => ({
    model: gemini.path.exec(path)[1],
    system: systemInstruction.parts[0].text,
    request: first.parts[0].text,
    tools: (tools?.[0].functionDeclarations ?? []).map((each) =>
      tool(each.name, each.description, each.parametersJsonSchema),
    ),
    turns: turnsOf(
      rest
        .flatMap(({ parts }) => parts)
        .map(({ text, thought, functionCall, functionResponse }) => {
          if (functionCall) return { calls: [call(functionCall.id, functionCall.name, functionCall.args)] };
          if (!functionResponse) return { text: thought ? '' : text };
          const { output, error } = functionResponse.response;
          return {
            results: [{ id: functionResponse.id, text: output ?? error, isError: error !== undefined }],
          };
        }),
    ),
  }),
  write({ model, text, calls, cut, usage, signature }) {
    const parts = [
      { text: 'Let me see.', thought: true },
      ...(text ? [{ text }] : []),
      ...calls.map(({ id, name, arguments: args }) => ({
        functionCall: { id, name, args },
        thoughtSignature: signature,
      })),
    ];
    const finishReason = { length: 'MAX_TOKENS', refusal: 'SAFETY' }[cut] ?? 'STOP';
    const isMalformed = calls.some((each) => typeof each.arguments === 'string');
    return {
      modelVersion: model,
      candidates: [
        isMalformed
          ? { finishReason: 'MALFORMED_FUNCTION_CALL' }
          : { content: { role: 'model', parts }, finishReason },
      ],
      usageMetadata: usage && {
        promptTokenCount: usage.input,
        cachedContentTokenCount: usage.cache_read,
        candidatesTokenCount: usage.output - 1,
        thoughtsTokenCount: 1,
      },
    };
  },
  error: (code, message) => ({ error: { code, message, status: 'UNKNOWN' } }),
};

export const DIALECTS = { anthropic, responses, chat, gemini };
