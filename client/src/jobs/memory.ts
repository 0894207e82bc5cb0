import * as vscode from 'vscode';
import { EXIT, messageOf } from '../../../server/src/formats/errors.ts';
import type { JobMessage } from '../../../server/src/formats/inspector/shell.ts';
import type { JobKind } from '../../../server/src/formats/job.ts';
import { findTrace } from '../../../server/src/workspace/trace-file.ts';
import { readJobEvents } from '../../../server/src/workspace/trace-reader.ts';
import type { App } from '../app.ts';
import type { Job, Subject } from './job.ts';

const KEY = 'jobs/1';

/** Enough to find a job's trace again. The events themselves stay there. */
interface Remembered {
  /** The page keeps its view of the job under it. */
  id: string;
  kind: JobKind;
  pid: number;
  folder: string;
  server: Subject['server'];
  picks: [string, string | undefined][];
  patched: Extract<JobMessage, { type: 'patched' }>[];
}

/** Brings the window's last jobs back from their traces, and from then on notes each new one. It starts nothing. */
export async function rememberJobs(app: App): Promise<void> {
  const { context, jobs, log } = app;
  const remembered = context.workspaceState.get<Remembered[]>(KEY, []);
  for (const each of remembered)
    await bringBack(each, app).catch((error: unknown) => log.warn(messageOf(error)));
  const save = (): unknown => context.workspaceState.update(KEY, jobs.all.flatMap(describe));
  context.subscriptions.push(
    jobs.onDidChange(save),
    jobs.onMessage(({ type }) => type === 'patched' && save()),
  );
  save();
}

function describe({ id, kind, pid, subject, messages }: Job): Remembered[] {
  if (pid === undefined) return [];
  const { folder, server, picks = [] } = subject;
  const patched = messages.filter((message) => message.type === 'patched');
  return [{ id, kind, pid, folder: `${folder.uri}`, server, picks: [...picks], patched }];
}

async function bringBack(
  { id, kind, pid, server, picks, patched, ...rest }: Remembered,
  { jobs }: App,
): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => `${uri}` === rest.folder);
  const file = folder && findTrace(folder.uri.fsPath, kind, pid);
  if (!file) return;
  const subject = { folder, server, picks: new Map(picks) };
  const job = jobs.restore(kind, subject, [], id);
  if (!job) return;
  job.pid = pid;
  if (jobs.all.every((each) => !each.process)) jobs.select(subject);
  let last = { seq: 0, at_ms: 0 };
  try {
    for await (const events of readJobEvents(file)) {
      jobs.take(job, events);
      last = events.at(-1) ?? last;
    }
  } finally {
    // The window closed while it ran.
    if (!job.finished)
      jobs.take(job, [{ type: 'finished', seq: last.seq + 1, at_ms: last.at_ms, exit_code: EXIT.cancelled }]);
  }
  for (const message of patched) job.tell(message);
}
