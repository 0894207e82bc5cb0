import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import type { JobEvent } from '../../../server/src/formats/events.ts';
import type { Finding } from '../../../server/src/formats/finding.ts';
import { changesIn } from '../../../server/src/formats/inspector/patch.ts';
import type { JobMessage } from '../../../server/src/formats/inspector/shell.ts';
import type { JobKind } from '../../../server/src/formats/job.ts';
import type { Change } from '../../../server/src/formats/try-report.ts';
import type { ListedServer } from '../../../server/src/workspace/discovery/listing.ts';
import { Places } from '../places.ts';
import { eventText } from '../trace/event-text.ts';
import { KeptTraffic } from '../trace/kept-traffic.ts';
import type { JobProcess } from './process.ts';

/** The server that jobs run on. With none named, a job picks the folder's own or asks. */
export interface Subject {
  folder: vscode.WorkspaceFolder;
  server?: ListedServer;
  picks?: Map<string, string | undefined>;
}

/** All that the editor keeps of one job, until the next of its kind. */
export class Job {
  readonly findings: Finding[] = [];
  /** The texts that it drafted or tried. */
  readonly changes: Change[] = [];
  readonly traffic = new KeptTraffic();
  readonly places: Places;
  /** What a newly opened inspector is sent. */
  readonly messages: JobMessage[] = [];
  /** Only while it runs. */
  process?: JobProcess;
  /** Its worker's, which is part of its trace's name. */
  pid?: number;
  /** Settles once the job and all that it started have ended. */
  ended: Promise<void> = Promise.resolve();
  finished?: Extract<JobEvent, { type: 'finished' }>;

  constructor(
    readonly kind: JobKind,
    readonly subject: Subject,
    private readonly post: (message: JobMessage) => void,
    readonly id: string = randomUUID(),
  ) {
    this.places = new Places(subject.folder);
  }

  /** For a lasting job: its reply, or its error as a rejection. */
  async command<Reply>(command: unknown): Promise<Reply> {
    if (!this.process) throw new Error('The job has ended.');
    return (await this.process.command(command)) as Reply;
  }

  /** Asks it to stop; a second call forces it. */
  cancel(): Promise<void> {
    if (this.process) this.tell({ type: 'stopping', job: this.id });
    this.process?.cancel();
    return this.ended;
  }

  /** An event's text in full, for an editor. */
  textOf(seq: number): string | undefined {
    const events = this.messages.flatMap((message) => (message.type === 'events' ? message.events : []));
    const event = events.find((each) => each.seq === seq);
    return this.traffic.texts.get(seq) ?? (event && eventText(event));
  }

  tell(message: JobMessage): void {
    this.messages.push(message);
    this.post(message);
  }

  add(events: JobEvent[]): void {
    for (const event of events) {
      if (event.type === 'finished') this.finished = event;
      for (const finding of event.type === 'findings' ? event.findings : []) {
        this.findings.push(finding);
        this.places.remember(finding);
      }
      for (const change of changesIn(event)) {
        this.changes.push(change);
        this.places.remember({ location: change.location, patches: change.patch && [change.patch] });
      }
    }
    const shown = events.flatMap((event) => this.traffic.keep(event) ?? []);
    if (shown.length > 0) this.tell({ type: 'events', job: this.id, events: shown });
  }
}
