// The web build reads no environment, and leaves out the Google Cloud libraries.
import {
  GoogleGenAI,
  type Content,
  type FunctionCall,
  type GenerateContentParameters,
  type GenerateContentResponse,
} from '@google/genai/web';
import { callOf, usageOf, type Dialect, type Endpoint, type Reply } from './dialect.ts';
import { fetchWith, noTurnIn, TIMEOUT_MS } from './http.ts';

const REFUSED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE/;
const BAD_CALL = /MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL/;

export function geminiContent({ baseUrl, key = '', model, maxOutputTokens }: Endpoint): Dialect {
  const httpOptions = { baseUrl, timeout: TIMEOUT_MS, fetch: fetchWith({ 'x-goog-api-key': key }) };
  const client = new GoogleGenAI({ apiKey: key, httpOptions });
  return ({ system, request, tools }) => {
    const contents: Content[] = [{ role: 'user', parts: [{ text: request }] }];
    const functionDeclarations = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parametersJsonSchema: inputSchema,
    }));
    const config = {
      systemInstruction: system,
      maxOutputTokens,
      ...(tools.length > 0 && { tools: [{ functionDeclarations }] }),
    };
    const body = (): GenerateContentParameters => ({ model, contents, config });
    return {
      body,
      add(results) {
        const calls = callsIn(contents.at(-1));
        const parts = results.map(({ id, text, isError }) => {
          const call = calls[Number(id)];
          const response = isError ? { error: text } : { output: text };
          return { functionResponse: { id: call?.id, name: call?.name, response } };
        });
        contents.push({ role: 'user', parts });
      },
      async send(abortSignal) {
        const response = await client.models.generateContent({
          ...body(),
          config: { ...config, abortSignal },
        });
        const candidate = response.candidates?.[0];
        if (!candidate && !response.promptFeedback?.blockReason) throw noTurnIn(response.promptFeedback);
        const reply = replyOf(response);
        if (candidate?.content) contents.push(candidate.content);
        return reply;
      },
    };
  };
}

function callsIn(content: Content | undefined): FunctionCall[] {
  return content?.parts?.flatMap(({ functionCall }) => functionCall ?? []) ?? [];
}

function replyOf({ candidates, modelVersion, usageMetadata: usage }: GenerateContentResponse): Reply {
  const candidate = candidates?.[0];
  const reason: string = candidate?.finishReason ?? '';
  // Gemini's ids are optional, so a call goes by its place in the turn.
  const calls = callsIn(candidate?.content).map(({ name, args }, index) => callOf(String(index), name, args));
  // The API keeps a call that it cannot parse, and gives only this reason.
  if (BAD_CALL.test(reason)) calls.push({ id: '', tool: '', arguments: {}, unparsable: reason });
  const refusal = !candidate || REFUSED.test(reason) ? 'refusal' : undefined;
  return {
    text: candidate?.content?.parts?.map(({ text, thought }) => (thought ? '' : text)).join('') ?? '',
    calls,
    cut: reason === 'MAX_TOKENS' ? 'length' : refusal,
    modelId: modelVersion,
    usage: usageOf({
      input: usage?.promptTokenCount,
      output: (usage?.candidatesTokenCount ?? 0) + (usage?.thoughtsTokenCount ?? 0),
      cache_read: usage?.cachedContentTokenCount,
    }),
  };
}
