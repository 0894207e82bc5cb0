import * as vscode from 'vscode';
import type {
  EditorAnswer,
  EditorCall,
  EditorMessage,
  EditorRequest,
} from '../../../server/src/formats/editor-model.ts';
import { messageOf } from '../../../server/src/formats/errors.ts';
import type { JsonObject } from '../../../server/src/formats/json.ts';
import { EDITOR_PREFIX } from '../../../server/src/formats/names.ts';
import { listOf } from '../../../server/src/formats/words.ts';

const JUSTIFICATION = 'MCP Assay has a model use your MCP server, to see where it goes wrong.';
const NAMED_MODELS = 8;
/** `Blocked` is a used-up quota, which no retry within the run gets past. */
const KINDS = { NoPermissions: 'auth', Blocked: 'auth', NotFound: 'unknown-model' } as const;

export function idOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${EDITOR_PREFIX}${vendor}/${id}`;
}

/** Answers one job's requests. `ended` stops those that are under way. */
export function editorModelAsker(
  ended: vscode.CancellationToken,
): (request: EditorRequest) => Promise<EditorAnswer> {
  let offered: Thenable<vscode.LanguageModelChat[]> | undefined;
  return async (request) => {
    try {
      const models = await (offered ??= vscode.lm.selectChatModels());
      const name = request.model;
      const model =
        models.find((each) => idOf(each) === EDITOR_PREFIX + name) ??
        models.find(({ id }) => id === name) ??
        models.find(({ family }) => family === name);
      if (model) return await ask(model, request, ended);
      const others = listOf(models.map(idOf), NAMED_MODELS) || 'none: sign in to a chat provider, or add one';
      return {
        fault: { kind: 'unknown-model', message: `The editor has no model "${name}". It has ${others}.` },
      };
    } catch (error) {
      const code = error instanceof vscode.LanguageModelError ? error.code : '';
      return { fault: { kind: KINDS[code as keyof typeof KINDS], message: messageOf(error) } };
    }
  };
}

async function ask(
  model: vscode.LanguageModelChat,
  { messages, tools }: EditorRequest,
  ended: vscode.CancellationToken,
): Promise<EditorAnswer> {
  const declared = tools.map(({ name, description = '', inputSchema }) => ({
    name,
    description,
    inputSchema: inputSchema as object,
  }));
  const options = { justification: JUSTIFICATION, tools: declared };
  const response = await model.sendRequest(messages.map(chatMessageOf), options, ended);
  let text = '';
  const calls: EditorCall[] = [];
  for await (const part of response.stream) {
    if (part instanceof vscode.LanguageModelTextPart) text += part.value;
    if (part instanceof vscode.LanguageModelToolCallPart)
      calls.push({ id: part.callId, name: part.name, input: part.input as JsonObject });
  }
  return { text, calls, modelId: model.id };
}

function chatMessageOf(message: EditorMessage): vscode.LanguageModelChatMessage {
  const { LanguageModelChatMessage: Message, LanguageModelTextPart: Text } = vscode;
  if (message.role === 'user') return Message.User(message.text);
  if (message.role === 'results') {
    return Message.User(
      message.results.map(({ id, text }) => new vscode.LanguageModelToolResultPart(id, [new Text(text)])),
    );
  }
  return Message.Assistant([
    ...(message.text ? [new Text(message.text)] : []),
    ...message.calls.map(({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, input)),
  ]);
}
