import * as vscode from 'vscode';
import { InputError, messageOf } from '../../../server/src/formats/errors.ts';
import type { AskChoice, FromAsk, ToAsk } from '../../../server/src/formats/inspector/runs.ts';
import type { App } from '../app.ts';
import { rangeOf, uriOf } from '../positions.ts';
import { confirmWrites, startWithModels } from '../runs/start.ts';
import { requireTrust } from '../workspace.ts';

export function registerAsk(app: App): void {
  const post = app.inspector.channel<ToAsk, FromAsk>('ask', async (message) => {
    if (message.type === 'ask') return ask(app, message.choice);
    const saved = {
      type: 'saved',
      job: message.job,
      case_id: message.case.case_id,
      suite: message.suite,
    } as const;
    try {
      await save(app, message);
      post(saved);
    } catch (error) {
      post({ ...saved, fault: messageOf(error) });
    }
  });
}

async function ask(app: App, choice: AskChoice): Promise<void> {
  const subject = requireTrust() && (await app.currentSubject());
  const [model] = (subject && (await app.models.require('ask', subject.folder))) || [];
  if (!subject || !model || (choice.allowMutation && !(await confirmWrites()))) return;
  await startWithModels(app, 'ask', subject, { ...choice, model });
}

async function save({ jobs, inspector }: App, message: FromAsk & { type: 'save' }): Promise<void> {
  const folder = jobs.get(message.job)?.subject.folder;
  if (!folder) throw new InputError('That conversation is no longer held. Ask again.');
  const root = folder.uri.fsPath;
  const { offerOf, addCase } = await import('../run-files.ts');
  // The page chooses among the folder's suites, and names no file of its own.
  if (!(await offerOf(root)).suites.includes(message.suite))
    throw new InputError(`${message.suite} has gone.`);
  const uri = uriOf(folder, message.suite);
  const open = vscode.workspace.textDocuments.find((document) => `${document.uri}` === `${uri}`);
  if (open?.isDirty && !(await open.save())) throw new InputError(`Save ${message.suite} first.`);
  const location = await addCase(root, message.suite, message.case);
  await vscode.window.showTextDocument(uri, {
    viewColumn: inspector.otherColumn,
    selection: rangeOf(location),
    preserveFocus: true,
  });
}
