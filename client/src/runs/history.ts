import * as vscode from 'vscode';
import type { PastRun, ToRuns } from '../../../server/src/formats/inspector/runs.ts';
import {
  findPastRun,
  pastRunNames,
  pidOfRun,
  readPastRun,
  traceOfRun,
} from '../../../server/src/workspace/past-runs.ts';
import { readJobEvents } from '../../../server/src/workspace/trace-reader.ts';
import type { Job, Subject } from '../jobs/job.ts';
import type { JobStore } from '../jobs/store.ts';
import { compare, describePast, eventsOf } from './reports.ts';

/** The kept reports of a folder, from the editor and the command line alike. */
export class History {
  /** A report never changes, so each is read once. */
  private readonly described = new Map<string, Promise<PastRun>>();
  private readonly opened = new WeakMap<Job, string>();

  constructor(
    private readonly jobs: JobStore,
    private readonly post: (message: ToRuns) => void,
  ) {}

  async list(root: string): Promise<void> {
    const runs: PastRun[] = [];
    // One at a time, so that a hundred large reports do not hold up other extensions.
    for (const name of pastRunNames(root)) runs.push(await this.describe(root, name));
    this.post({ type: 'past', runs });
  }

  async tellReport(job: Job): Promise<void> {
    const root = job.subject.folder.uri.fsPath;
    const name = this.opened.get(job) ?? (job.pid && findPastRun(root, job.pid));
    if (name) this.post({ type: 'report', job: job.id, run: await this.describe(root, name) });
  }

  /** It becomes the folder's run, which Runs, Trace and Triage all show. */
  async open(subject: Subject, name: string): Promise<void> {
    const root = subject.folder.uri.fsPath;
    const report = await readPastRun(root, name);
    const trace = traceOfRun(root, name, report);
    const job = this.jobs.restore('run', subject, []);
    if (!job)
      return void vscode.window.showInformationMessage('A run is under way. Cancel it or let it end first.');
    this.opened.set(job, name);
    if (trace) job.pid = pidOfRun(name);
    for await (const events of trace ? readJobEvents(trace) : [eventsOf(report)]) this.jobs.take(job, events);
    if (!job.finished) this.jobs.take(job, eventsOf(report).slice(-1));
  }

  async compare(root: string, names: [string, string]): Promise<void> {
    const [older, newer] = names.toSorted() as [string, string];
    const [before, after] = await Promise.all([readPastRun(root, older), readPastRun(root, newer)]);
    this.post({ type: 'comparison', comparison: compare([older, newer], before, after) });
  }

  private describe(root: string, name: string): Promise<PastRun> {
    const key = `${root}/${name}`;
    if (!this.described.has(key)) this.described.set(key, describePast(root, name));
    return this.described.get(key)!;
  }
}
