import * as vscode from 'vscode';
import type { JobKind, JobRequests, RunRequest } from '../../../server/src/formats/job.ts';
import type { App } from '../app.ts';
import type { Job, Subject } from '../jobs/job.ts';
import type { StartOptions } from '../jobs/store.ts';
import { editorModelAsker } from '../models/editor-models.ts';
import { secretReader } from '../models/keys.ts';
import { requireTrust } from '../workspace.ts';

export type EditorRunRequest = Partial<Omit<RunRequest, 'root' | 'server'>>;

/**
 * Every run of the editor starts here. It yields nothing in an untrusted workspace, or when the user
 * backs out of a question. With no `files`, the workspace's case files are run; with no `models`, a mode
 * that asks a model takes the user's choice.
 */
export async function startRun(
  app: App,
  subject: Subject,
  request: EditorRunRequest,
  options: StartOptions = {},
  kind: 'run' | 'estimate' = 'run',
): Promise<Job | undefined> {
  if (!requireTrust()) return undefined;
  let { models } = request;
  if (!models && (await asksModel(subject, request))) {
    models = await app.models.require('run', subject.folder);
    if (!models) return undefined;
  }
  if (kind === 'run' && request.allowMutation && !(await confirmWrites())) return undefined;
  return startWithModels(app, kind, subject, { files: [], ...request, models }, options);
}

async function asksModel(
  { folder }: Subject,
  { mode, cases, files = [] }: EditorRunRequest,
): Promise<boolean> {
  if (mode !== 'live' && mode !== 'schema') return false;
  const { loadCases } = await import('../run-files.ts');
  // What is wrong with the files is for the run to report.
  const loaded = await loadCases(folder.uri.fsPath, files).catch(() => undefined);
  return (
    loaded?.some(({ case: each }) => !each.fixed_calls && (cases?.includes(each.case_id) ?? true)) ?? true
  );
}

export async function confirmWrites(): Promise<boolean> {
  const detail = 'Outside a disposable fixture its calls reach real data, and nothing asks before each one.';
  const action = 'Allow Writes';
  const message = 'Let the model change things through this server?';
  return (await vscode.window.showWarningMessage(message, { modal: true, detail }, action)) === action;
}

/** A job that can reach the editor's models and the stored keys. */
export async function startWithModels<Kind extends JobKind>(
  { jobs, context }: App,
  kind: Kind,
  subject: Subject,
  request: Omit<JobRequests[Kind], 'root' | 'server'>,
  options: StartOptions = {},
): Promise<Job | undefined> {
  const end = new vscode.CancellationTokenSource();
  const host = {
    askEditorModel: editorModelAsker(end.token),
    readSecret: secretReader(context.secrets, end.token),
    ...options.host,
  };
  const job = await jobs.start(kind, subject, request, { ...options, host });
  void job?.ended.then(() => end.cancel());
  return job;
}
