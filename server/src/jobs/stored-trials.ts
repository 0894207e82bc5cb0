import { readDotEnv } from '../agent/providers/access.ts';
import { InputError } from '../formats/errors.ts';
import type { JobContext } from '../formats/job.ts';
import { member, parseObject, type JsonObject } from '../formats/json.ts';
import { TrialEvent, type TrialStart } from '../formats/trial.ts';
import type { Episode } from '../transcripts/episode.ts';
import { RecordingReader } from '../transcripts/formats/recording.ts';
import { SeenKeys } from '../transcripts/seen-keys.ts';
import { trialEvents } from '../transcripts/trial-events.ts';
import { causeOf, workspacePath } from '../workspace/files.ts';
import { secretsIn } from '../workspace/secrets.ts';
import { bytesOf, kindOfTrace, wholeLines } from '../workspace/trace-reader.ts';

export interface StoredTrial {
  file: string;
  /** In its file, from 1. In a run's trace, its place in the plan. */
  number: number;
  start: TrialStart;
  events: TrialEvent[];
  /** Each event's line in the file. */
  lines: number[];
  hasFailed?: boolean;
}

/** A trace may have been made where this workspace's secrets were not known. */
export async function keepOwnSecrets(root: string, context: JobContext): Promise<void> {
  const records = [process.env, await readDotEnv(root)] as Record<string, string>[];
  secretsIn([], ...records).forEach(context.keepSecret);
}

/** The trials of a cassette, a job's trace or an imported one. Frames with no trial, as in a recording, are made into some. */
export async function readTrials(root: string, path: string, context: JobContext): Promise<StoredTrial[]> {
  const file = workspacePath(root, path);
  const trials = new Map<number, StoredTrial>();
  const episodes: Episode[] = [];
  const take = (episode: Episode): void => void episodes.push(episode);
  const frames = new RecordingReader({
    conversations: 0,
    repeated: 0,
    unpaired: 0,
    seen: new SeenKeys(),
    take,
  });
  // Each plan counts its trials anew.
  let [before, planned] = [0, 0];
  let unreadable = 0;
  let isEmpty = true;

  const add = (number: number, value: unknown, line: number): void => {
    // zod's copy would lose an argument that is called __proto__.
    const event = value as TrialEvent;
    if (!TrialEvent.safeParse(value).success) return void unreadable++;
    if (event.type === 'trial') trials.set(number, { file, number, start: event, events: [], lines: [] });
    trials.get(number)?.events.push(event);
    trials.get(number)?.lines.push(line);
  };
  for await (const { kind, record, line } of recordsOf(path, file)) {
    isEmpty = false;
    const number = before + Number(record?.trial) + 1;
    if (!record) unreadable++;
    else if (kind === 'cassette') add(1, record, line);
    else if (record.type === 'trial') add(number, record.event, line);
    else if (record.type === 'plan') [before, planned] = [before + planned, [record.trials].flat().length];
    else if (record.type === 'judged' && trials.has(number))
      trials.get(number)!.hasFailed = member(record.report, 'outcome') === 'failed';
    else if (trials.size === 0) frames.read({ ...record, job: 'record' }, file, line);
  }
  if (isEmpty) context.emit({ type: 'note', text: `${file} is empty.` });
  if (unreadable > 0)
    context.emit({ type: 'note', text: `${file}: ${unreadable} of its lines could not be read.` });
  if (trials.size > 0) return [...trials.values()].sort((a, b) => a.number - b.number);
  frames.endFile();
  return episodes.map((episode, index) => {
    const { events } = trialEvents(episode);
    const lines = events.map(() => episode.source.line);
    return { file, number: index + 1, start: events[0] as TrialStart, events, lines };
  });
}

async function* recordsOf(
  path: string,
  file: string,
): AsyncGenerator<{ kind: 'trace' | 'cassette'; record?: JsonObject; line: number }> {
  let kind: 'trace' | 'cassette' | undefined;
  let line = 0;
  try {
    for await (const bytes of wholeLines(bytesOf(path))) {
      kind ??= kindOfTrace(bytes, file);
      for (const text of bytes.toString().replace(/\n$/, '').split('\n')) {
        line++;
        if (text.trim() !== '') yield { kind, record: parseObject(text.trim()), line };
      }
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot read ${file}: ${causeOf(error)}.`);
  }
}

/** Those with this number or of this case. With no name, all. */
export function trialsNamed(trials: readonly StoredTrial[], name: string | undefined): StoredTrial[] {
  const named = trials.filter(
    ({ number, start }) => name === undefined || name === String(number) || name === start.case_id,
  );
  if (named.length > 0) return named;
  throw new InputError(
    trials.length > 0
      ? `No trial has the number or case id "${name}".`
      : 'The trace holds no trial and no call of a tool.',
  );
}
