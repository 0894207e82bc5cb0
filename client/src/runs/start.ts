import type { RunRequest } from '../../../server/src/formats/job.ts';
import type { App } from '../app.ts';
import type { Job, Subject } from '../jobs/job.ts';
import type { StartOptions } from '../jobs/store.ts';

export type EditorRunRequest = Partial<Omit<RunRequest, 'root' | 'server'>>;

/**
 * Every run of the editor starts here. It yields nothing in an untrusted workspace, or when the user
 * backs out of a question. With no `files`, the workspace's case files are run.
 */
export async function startRun(
  app: App,
  subject: Subject,
  request: EditorRunRequest,
  options: StartOptions = {},
): Promise<Job | undefined> {
  return app.jobs.start('run', subject, { files: [], ...request }, options);
}
