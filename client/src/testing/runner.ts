import * as vscode from 'vscode';
import type { App } from '../app.ts';
import type { Job } from '../jobs/job.ts';
import type { StartOptions } from '../jobs/store.ts';
import { startRun, type EditorRunRequest } from '../runs/start.ts';
import type { Turns } from '../watch/turns.ts';
import { askAboutMutation, isSandboxed } from './mutation.ts';
import { JobReport } from './report.ts';
import { describe, idsOf, type FolderTree, type Leaf } from './tree.ts';

export interface Order {
  leaves: readonly Leaf[];
  /** How the cases are run. */
  request: EditorRunRequest;
  run: vscode.TestRun;
  token: vscode.CancellationToken;
  /** A save has started it. */
  background: boolean;
}

/** Runs tests as jobs, and shows the results of the jobs that the inspector starts too. */
export class Runner {
  private readonly reports = new WeakMap<Job, JobReport>();

  constructor(
    private readonly app: App,
    private readonly turns: Turns,
    private readonly controller: vscode.TestController,
    treeOf: (folder: vscode.WorkspaceFolder) => FolderTree | undefined,
    private readonly onResults: () => void,
  ) {
    app.context.subscriptions.push(
      app.jobs.onEvents(({ job, events }) => {
        const isNew = job.process && !this.reports.has(job) && (job.kind === 'run' || job.kind === 'probe');
        const tree = isNew ? treeOf(job.subject.folder) : undefined;
        if (tree) void this.mirror(job, tree);
        for (const event of events) this.reports.get(job)?.take(event);
      }),
    );
  }

  async run(order: Order): Promise<void> {
    const { leaves, run, token } = order;
    for (const leaf of leaves) {
      describe(leaf);
      run.enqueued(leaf.item);
    }
    const turns = [...new Set(leaves.map(({ tree }) => tree))].map((tree) => {
      const own = leaves.filter((leaf) => leaf.tree === tree);
      let isStarted = false;
      const turn = this.turns.take(tree.folder, async () => {
        isStarted = true;
        await this.runProbes(
          tree,
          own.filter(({ kind }) => kind !== 'case'),
          order,
        );
        await this.runCases(
          tree,
          own.filter(({ kind }) => kind === 'case'),
          order,
        );
      });
      // A cancel does not wait for another job to end.
      return Promise.race([
        turn,
        new Promise((done) => token.onCancellationRequested(() => isStarted || done(undefined))),
      ]);
    });
    await Promise.all(turns).finally(() => run.end());
  }

  private async runProbes(tree: FolderTree, leaves: Leaf[], order: Order): Promise<void> {
    if (order.token.isCancellationRequested) return;
    const allowMutation = !order.background && (await askAboutMutation(leaves));
    const asked = leaves.filter(
      (leaf) => allowMutation !== undefined && (allowMutation || !isSandboxed(leaf)),
    );
    for (const leaf of leaves.filter((each) => !asked.includes(each))) {
      describe(leaf, isSandboxed(leaf) ? 'may change data' : 'cancelled');
      order.run.skipped(leaf.item);
    }
    const request = {
      caseIds: idsOf(asked),
      gateOnly: asked.every(({ kind }) => kind === 'probe'),
      allowMutation,
    };
    const { jobs } = this.app;
    await this.follow(tree, asked, order, (options) =>
      jobs.start('probe', jobs.subjectIn(tree.folder), request, options),
    );
  }

  private runCases(tree: FolderTree, leaves: Leaf[], order: Order): Promise<void> {
    const files = [...new Set(leaves.flatMap((leaf) => ('file' in leaf ? leaf.file : [])))];
    const request = { ...order.request, files, cases: idsOf(leaves) };
    const { app } = this;
    return this.follow(tree, leaves, order, (options) =>
      startRun(app, app.jobs.subjectIn(tree.folder), request, options),
    );
  }

  private async follow(
    tree: FolderTree,
    leaves: Leaf[],
    { run, token, background }: Order,
    start: (options: StartOptions) => Promise<Job | undefined>,
  ): Promise<void> {
    if (leaves.length === 0 || token.isCancellationRequested) return;
    const job = await start(background ? { background, host: { checklist: async () => undefined } } : {});
    if (!job) return leaves.forEach(({ item }) => run.skipped(item));
    const report = new JobReport(job, tree, () => run, leaves);
    this.reports.set(job, report);
    const cancelling = token.onCancellationRequested(() => job.cancel());
    await job.ended;
    cancelling.dispose();
    await report.finish().finally(this.onResults);
  }

  private async mirror(job: Job, tree: FolderTree): Promise<void> {
    let run: vscode.TestRun | undefined;
    const begin = (): vscode.TestRun => {
      // The user is looking at the inspector, so the results must not take the focus.
      const request = new vscode.TestRunRequest(undefined, undefined, undefined, false, true);
      const begun = this.controller.createTestRun(request);
      begun.token.onCancellationRequested(() => job.cancel());
      return begun;
    };
    const report = new JobReport(job, tree, () => (run ??= begin()));
    this.reports.set(job, report);
    await job.ended;
    await report.finish().finally(() => run?.end());
    this.onResults();
  }
}
