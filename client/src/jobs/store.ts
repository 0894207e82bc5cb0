import * as vscode from 'vscode';
import type { JobEvent } from '../../../server/src/formats/events.ts';
import type { Host } from '../../../server/src/formats/host.ts';
import { ASSESSMENTS, LASTING, type JobMessage } from '../../../server/src/formats/inspector/shell.ts';
import type { JobKind, JobRequests } from '../../../server/src/formats/job.ts';
import { editorHost } from '../host.ts';
import { requireTrust, saveFilesIn } from '../workspace.ts';
import { Job, type Subject } from './job.ts';
import { JobProcess } from './process.ts';

export interface StartOptions {
  /** In place of the editor's usual ways to answer. */
  host?: Partial<Host>;
  /** Not at the user's word: saves no file, and leaves the current subject as it is. */
  background?: boolean;
}

const laneOf = (kind: JobKind): string => (ASSESSMENTS.includes(kind) ? 'assessment' : kind);
const sameFolder = (a: vscode.WorkspaceFolder, b: vscode.WorkspaceFolder): boolean =>
  `${a.uri}` === `${b.uri}`;
const sameSubject = (a: Subject, b: Subject): boolean =>
  sameFolder(a.folder, b.folder) && a.server?.id === b.server?.id;

/** Runs every job of the window, and holds each folder's last job of each kind. */
export class JobStore {
  private readonly changed = new vscode.EventEmitter<Job>();
  private readonly received = new vscode.EventEmitter<{ job: Job; events: JobEvent[] }>();
  private readonly told = new vscode.EventEmitter<JobMessage>();
  private readonly selected = new vscode.EventEmitter<Subject>();
  /** A job has been added, or has ended. */
  readonly onDidChange = this.changed.event;
  readonly onEvents = this.received.event;
  readonly onMessage = this.told.event;
  readonly onDidSelect = this.selected.event;
  /** Oldest first. */
  all: readonly Job[] = [];
  /** What the inspector shows. */
  subject?: Subject;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The jobs of the current subject. */
  get shown(): Job[] {
    return this.all.filter((job) => this.subject && sameSubject(job.subject, this.subject));
  }

  get running(): Job[] {
    return this.all.filter((job) => job.process && job.kind !== LASTING);
  }

  get(id: string): Job | undefined {
    return this.all.find((job) => job.id === id);
  }

  /** The server that was last used in a folder, with what the user picked for it. */
  subjectIn(folder: vscode.WorkspaceFolder): Subject {
    const used = [...this.all.map((job) => job.subject), this.subject];
    return used.findLast((subject) => subject && sameFolder(subject.folder, folder)) ?? { folder };
  }

  select(subject: Subject): void {
    const isNew = !this.subject || !sameSubject(subject, this.subject);
    this.subject = subject;
    if (isNew) this.selected.fire(subject);
  }

  /**
   * Yields the job as soon as it runs, before its first event, or nothing in an untrusted workspace.
   * The folder's earlier job of that kind gives way; check, lint and probe count as one kind.
   */
  async start<Kind extends JobKind>(
    kind: Kind,
    subject: Subject,
    request: Omit<JobRequests[Kind], 'root' | 'server'>,
    { host, background }: StartOptions = {},
  ): Promise<Job | undefined> {
    if (!requireTrust()) return undefined;
    if (!background) await saveFilesIn(subject.folder);
    for (let earlier; (earlier = this.inLane(kind, subject))?.process;) await earlier.cancel();
    if (!background || !this.subject) this.select(subject);

    const job = new Job(kind, subject, (message) => this.told.fire(message));
    const questions = new vscode.CancellationTokenSource();
    const { uri } = subject.folder;
    const startTimeoutMs =
      1000 * vscode.workspace.getConfiguration('mcpAssay', uri).get<number>('startTimeout')!;
    const whole = { startTimeoutMs, ...request, root: uri.fsPath, server: { server: subject.server?.id } };
    job.process = new JobProcess(
      this.context.asAbsolutePath('dist/worker.js'),
      { type: 'run', job: kind, request: whole as JobRequests[Kind] },
      { ...editorHost(this.context.secrets, questions.token, (subject.picks ??= new Map())), ...host },
      { events: (events) => this.take(job, events), trouble: (text) => this.log.error(text) },
    );
    job.pid = job.process.pid;
    job.ended = job.process.ended.then(() => {
      job.process = undefined;
      questions.cancel();
      this.announce(job);
    });
    this.hold(job);
    return job;
  }

  /** Holds a job that ended earlier, from its stored events. It starts nothing, and displaces no running job. */
  restore(kind: JobKind, subject: Subject, events: JobEvent[], id?: string): Job | undefined {
    if (this.inLane(kind, subject)?.process) return undefined;
    if (!this.subject) this.select(subject);
    const job = new Job(kind, subject, (message) => this.told.fire(message), id);
    this.hold(job);
    this.take(job, events);
    return job;
  }

  async cancelAll(): Promise<void> {
    await Promise.all(this.all.map((job) => job.cancel()));
  }

  private inLane(kind: JobKind, { folder }: Subject): Job | undefined {
    return this.all.find(
      (job) => laneOf(job.kind) === laneOf(kind) && sameFolder(job.subject.folder, folder),
    );
  }

  private hold(job: Job): void {
    const earlier = this.inLane(job.kind, job.subject);
    this.all = [...this.all.filter((each) => each !== earlier), job];
    this.announce(job);
  }

  private announce(job: Job): void {
    void vscode.commands.executeCommand('setContext', 'mcpAssay.running', this.running.length > 0);
    this.changed.fire(job);
  }

  /** Further events of a job. */
  take(job: Job, events: JobEvent[]): void {
    job.add(events);
    this.received.fire({ job, events });
    for (const event of job.process ? events : []) {
      if (event.type === 'step' || event.type === 'note') this.log.info(event.text);
      if (event.type === 'finished')
        this.log.info(`The ${job.kind} ended with code ${event.exit_code}. ${event.error ?? ''}`);
    }
  }
}
