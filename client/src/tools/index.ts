import * as vscode from 'vscode';
import { messageOf } from '../../../server/src/formats/errors.ts';
import { ASSESSMENTS } from '../../../server/src/formats/inspector/shell.ts';
import type { FromTools, ToolsCommand, ToTools } from '../../../server/src/formats/inspector/tools.ts';

import { withoutSecrets } from '../../../server/src/jobs/session/secret-arguments.ts';
import type { App } from '../app.ts';
import type { Job } from '../jobs/job.ts';
import { CallMemory } from './memory.ts';

/** Only these are the user's word to start the server. */
const STARTING: ToolsCommand['type'][] = ['connect', 'restart', 'call'];
/** Files that may say how a server is launched. */
const LAUNCH_FILE = /\/(mcp-assay\.json|\.?mcp\.json|[^/]*\.env(\.[^/]+)?)$/;

/** The client's side of the Tools screen: the lasting job, and what is remembered of its calls. */
export function registerTools(app: App): void {
  const { context, jobs, inspector, log } = app;
  const memories = new Map<string, CallMemory>();
  /** A job reads the launch once, so these give way to a new one at the next call. */
  const outdated = new WeakSet<Job>();
  let starting: Promise<Job | undefined> | undefined;

  const memoryOf = ({ uri }: vscode.WorkspaceFolder): CallMemory => {
    if (!memories.has(`${uri}`)) memories.set(`${uri}`, new CallMemory(context.workspaceState, `${uri}`));
    return memories.get(`${uri}`)!;
  };
  const running = (): Job | undefined =>
    jobs.shown.find(({ kind, process }) => kind === 'session' && process);
  const start = async (): Promise<Job | undefined> => {
    const subject = await app.currentSubject();
    return subject && jobs.start('session', subject, {});
  };

  async function jobFor({ type }: ToolsCommand): Promise<Job | undefined> {
    const job = running();
    if (!STARTING.includes(type)) return starting ?? job;
    if (job && !starting && type !== 'restart' && !outdated.has(job)) return job;
    return (starting ??= start().finally(() => (starting = undefined)));
  }

  async function obey(given: ToolsCommand): Promise<unknown> {
    const job = await jobFor(given);
    const command = given.type === 'restart' ? { type: 'connect' } : given;
    // A job that has ended says why in its own last event.
    return job
      ?.command(command)
      .catch((error: unknown) => (job.finished ? undefined : Promise.reject(error)));
  }

  const send = inspector.channel<ToTools, FromTools>('tools', async (message): Promise<void> => {
    if (message.type === 'command') {
      const outcome = await obey(message.command).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      return send({ type: 'reply', ticket: message.ticket, ...outcome });
    }
    if (!jobs.subject) return;
    const memory = memoryOf(jobs.subject.folder);
    if (message.type === 'draft')
      return memory.keepDraft(message.key, withoutSecrets(message.arguments, message.schema));
    memory.forget(message.key);
    send({ type: 'history', history: memory.kept.history });
  });

  context.subscriptions.push(
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const job = running();
      if (job && LAUNCH_FILE.test(uri.path)) outdated.add(job);
    }),
    inspector.onDidSync(() => {
      const folder = jobs.subject?.folder;
      if (folder) send({ type: 'memory', folder: `${folder.uri}`, ...memoryOf(folder).kept });
    }),
    jobs.onEvents(({ job, events }) => {
      // The calls of a job from before a reload are in the history already.
      if (job.kind !== 'session' || !job.process) return;
      if (events.some((event) => event.type === 'link' && event.state === 'failed')) outdated.add(job);
      const memory = memoryOf(job.subject.folder);
      const hasChanged = events.map((event) => memory.take(event)).includes(true);
      if (hasChanged && jobs.shown.includes(job)) send({ type: 'history', history: memory.kept.history });
    }),
    // After a check, the tools on show are those of the code that was checked.
    jobs.onDidChange((job) => {
      if (!ASSESSMENTS.includes(job.kind) || !job.finished || !jobs.shown.includes(job)) return;
      obey({ type: 'refresh' }).catch((error: unknown) => log.warn(messageOf(error)));
    }),
  );
}
