import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import type { JobEvent } from '../../server/src/formats/events.ts';
import type { Finding } from '../../server/src/formats/finding.ts';
import type { ToInspector } from '../../server/src/formats/inspector.ts';
import type { ListedServer } from '../../server/src/workspace/discovery/listing.ts';
import { KeptTraffic } from './kept-traffic.ts';
import { Places } from './places.ts';

/** With no server, the job picks the folder's own or asks. */
export interface Subject {
  folder: vscode.WorkspaceFolder;
  server?: ListedServer;
  picks?: Map<string, string | undefined>;
}

/** All that the editor keeps of one check, until the next. */
export class CheckRecord {
  readonly id = randomUUID();
  readonly findings: Finding[] = [];
  readonly traffic = new KeptTraffic();
  readonly places: Places;
  /** What a newly opened inspector is sent. */
  readonly messages: ToInspector[] = [];

  constructor(
    readonly subject: Subject,
    private readonly post: (message: ToInspector) => void,
  ) {
    this.places = new Places(subject.folder);
    this.tell({ type: 'begin', subject: (subject.server ?? subject.folder).name });
  }

  tell(message: ToInspector): void {
    this.messages.push(message);
    this.post(message);
  }

  add(events: JobEvent[]): void {
    for (const finding of events.flatMap((event) => (event.type === 'findings' ? event.findings : []))) {
      this.findings.push(finding);
      this.places.remember(finding);
    }
    const shown = events.flatMap((event) => this.traffic.keep(event) ?? []);
    if (shown.length > 0) this.tell({ type: 'events', events: shown });
  }
}
