import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import { member, type JsonObject } from '../../formats/json.ts';
import type { TrialEvent } from '../../formats/trial.ts';
import type { Call, Episode } from '../../transcripts/episode.ts';
import { trialEvents } from '../../transcripts/trial-events.ts';
import { workspacePath } from '../../workspace/files.ts';
import { makeLocalPart } from '../../workspace/local-folder.ts';
import { writeText } from '../../workspace/write.ts';
import { maskSecrets } from '../payload-secrets.ts';
import { MASK, Redactor } from '../redactor.ts';
import { withoutSecrets } from '../session/secret-arguments.ts';
import type { Catalogs } from './catalogs.ts';

const DIGEST_LENGTH = 12;

export interface SavedTrace {
  file: string;
  lines: Map<Call, number>;
}

/** Saves episodes as traces in the local folder. Each is named by its content, so a second import adds nothing. */
export class TraceStore {
  private readonly saved = new WeakMap<Episode, SavedTrace>();
  /** One for all, as a secret that one request names may be echoed in another. */
  private readonly redactor = new Redactor();
  private folder?: string;
  private hasFailed = false;

  constructor(
    private readonly root: string,
    private readonly catalogs: Catalogs,
    private readonly context: JobContext,
  ) {}

  /** The arguments and the result's text, fit to be quoted. */
  quote({ tool, arguments: given, answer }: Call): { sent?: string; received?: string } {
    const sent = given && JSON.stringify(this.maskArguments(tool, given));
    return this.redactor.redact({ sent, received: maskSecrets(answer?.text) });
  }

  /** A folder that cannot be written costs the traces, not the report. */
  async save(episode: Episode): Promise<SavedTrace | undefined> {
    if (this.hasFailed || this.saved.has(episode)) return this.saved.get(episode);
    const { events, lines } = trialEvents(episode);
    const secrets = new Redactor();
    const text = events
      .map((event) => this.mask(event, secrets))
      .map((event) => `${JSON.stringify(this.context.redact(this.redactor.redact(secrets.redact(event))))}\n`)
      .join('');
    const digest = createHash('sha256').update(text).digest('hex').slice(0, DIGEST_LENGTH);
    try {
      const path = join((this.folder ??= makeLocalPart(this.root, 'imports')), `${digest}.trace.jsonl`);
      if (!existsSync(path)) await writeText(path, text, { mode: 0o600, fsync: false });
      this.saved.set(episode, { file: workspacePath(this.root, path), lines });
    } catch (error) {
      this.hasFailed = true;
      this.context.emit({ type: 'note', text: `No more traces are saved. ${messageOf(error)}` });
    }
    return this.saved.get(episode);
  }

  private mask(event: TrialEvent, inResults: Redactor): TrialEvent {
    if (event.type === 'result') return maskSecrets(event, (secret) => inResults.add(secret));
    const known =
      event.type === 'call'
        ? { ...event, arguments: this.maskArguments(event.tool, event.arguments) }
        : event;
    return maskSecrets(known, (secret) => this.redactor.add(secret));
  }

  private maskArguments(name: string, given: JsonObject): JsonObject {
    const keep = (secret: string): void => this.redactor.add(secret);
    const schemas = [undefined, ...this.catalogs.toolsNamed(name).map((tool) => member(tool, 'inputSchema'))];
    return maskSecrets(
      schemas.reduce<JsonObject>((args, schema) => withoutSecrets(args, schema, keep, MASK), given),
      keep,
    );
  }
}
