import { createWriteStream, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import type { JobEvent } from '../formats/events.ts';
import { localPath, makeLocalPart, makeRoom, timeStamp } from './local-folder.ts';

const KEPT_TRACES = 20;
/** These prune nothing, as the oldest trace may be the one that they were given. */
const READS_TRACES = ['review', 'regression'];
const TRACE_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z-\w+-\d+\.trace\.jsonl$/;

export interface TraceWriter {
  write(event: JobEvent): void;
  /** The file, if all of it was written. */
  close(): Promise<string | undefined>;
}

export function traceName(job: string): string {
  return `${timeStamp()}-${job}-${process.pid}.trace.jsonl`;
}

/** A new trace in the local folder, which keeps the newest few. A job goes on without one if it must. */
export function openTrace(root: string, job: string): TraceWriter | undefined {
  let folder: string;
  try {
    folder = makeLocalPart(root, 'traces');
    if (!READS_TRACES.includes(job)) makeRoom(folder, TRACE_NAME, KEPT_TRACES);
  } catch {
    return undefined;
  }
  const file = join(folder, traceName(job));
  const stream = createWriteStream(file, { mode: 0o600 });
  const written = finished(stream).then(
    () => file,
    () => undefined,
  );
  return {
    write: (event) => void stream.write(`${JSON.stringify(event)}\n`),
    close: () => (stream.end(), written),
  };
}

/** The trace that a process wrote for a job, unless it has been pruned. */
export function findTrace(root: string, job: string, pid: number): string | undefined {
  const folder = localPath(root, 'traces');
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  const name = names.findLast((each) => each.endsWith(`-${job}-${pid}.trace.jsonl`));
  return name && join(folder, name);
}
