import type * as vscode from 'vscode';
import type { JobStore } from '../jobs/store.ts';
import { isIn } from '../workspace.ts';

/** Work that waits for a folder's running jobs, so that it cancels none of them and no two builds overlap. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  constructor(private readonly jobs: JobStore) {}

  take(folder: vscode.WorkspaceFolder, work: () => Promise<unknown>): Promise<unknown> {
    const turn = Promise.resolve(this.last.get(`${folder.uri}`)).then(async () => {
      for (let job; (job = this.jobs.running.find((each) => isIn(folder, each)));) await job.ended;
      return work();
    });
    this.last.set(
      `${folder.uri}`,
      turn.catch(() => {}),
    );
    return turn;
  }
}
