import { setTimeout as sleep } from 'node:timers/promises';
import type { EditorMessage, EditorRequest } from '../../formats/editor-model.ts';
import { InputError } from '../../formats/errors.ts';
import type { Host } from '../../formats/host.ts';
import { callOf, flaggedText, type Dialect, type Endpoint } from './dialect.ts';
import { EditorRefusal } from './failure.ts';
import { TIMEOUT_MS } from './http.ts';

/** The editor's own models, which only its extension host can reach. It gives no token counts. */
export function editorModels({ model }: Endpoint, { askEditorModel }: Host): Dialect {
  if (!askEditorModel) throw new InputError(`vscode:${model} is a model of the editor, and runs only there.`);
  return ({ system, request, tools }) => {
    // The editor's API has no system role.
    const messages: EditorMessage[] = [
      { role: 'user', text: system },
      { role: 'user', text: request },
    ];
    const body = (): EditorRequest => ({ model, messages, tools });
    return {
      body,
      add(results) {
        const texts = results.map((result) => ({ id: result.id, text: flaggedText(result) }));
        messages.push({ role: 'results', results: texts });
      },
      async send(signal) {
        const answer = await Promise.race([
          askEditorModel(body()),
          sleep(TIMEOUT_MS, undefined, { signal, ref: false }),
        ]);
        signal.throwIfAborted();
        if (!answer) throw new EditorRefusal('The editor gave no answer.');
        if ('fault' in answer) throw new EditorRefusal(answer.fault.message, answer.fault.kind);
        const { text, calls, modelId } = answer;
        messages.push({ role: 'assistant', text, calls });
        return { text, modelId, calls: calls.map(({ id, name, input }) => callOf(id, name, input)) };
      },
    };
  };
}
