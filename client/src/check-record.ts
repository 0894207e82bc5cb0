import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import type { JobEvent } from '../../server/src/formats/events.ts';
import type { Finding } from '../../server/src/formats/finding.ts';
import { SHOWN_TEXT_LENGTH, type ShownEvent, type ToInspector } from '../../server/src/formats/inspector.ts';
import type { ListedServer } from '../../server/src/workspace/discovery/listing.ts';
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
  /** The whole text of each frame and output, by `seq`. */
  readonly texts = new Map<number, string>();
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
    for (const event of events) {
      if ('text' in event) this.texts.set(event.seq, event.text);
      for (const finding of event.type === 'findings' ? event.findings : []) {
        this.findings.push(finding);
        this.places.remember(finding);
      }
    }
    this.tell({ type: 'events', events: events.map(shown) });
  }
}

function shown(event: JobEvent): ShownEvent {
  if (!('text' in event) || event.text.length <= SHOWN_TEXT_LENGTH) return event;
  return { ...event, text: event.text.slice(0, SHOWN_TEXT_LENGTH), full_length: event.text.length };
}
