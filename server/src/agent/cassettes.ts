import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../formats/errors.ts';
import { parseObject } from '../formats/json.ts';
import { FORMATS, SHARED_FOLDER } from '../formats/names.ts';
import { otherFormat } from '../formats/other-format.ts';
import { TrialEvent, type TrialStart } from '../formats/trial.ts';
import { readText, workspacePath } from '../workspace/files.ts';
import { localPath, makeLocalPart } from '../workspace/local-folder.ts';
import { writeText } from '../workspace/write.ts';
import { digestOf } from './digest.ts';
import { PortablePaths } from './portable-paths.ts';

const LONGEST_NAME = 60;
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;

export interface Cassette {
  /** Relative to the workspace's root. */
  file: string;
  start: TrialStart;
  /** From `start` to the end. */
  events: TrialEvent[];
}

/** Safe on every file system, and different for names that differ, even only in case. */
export function safeName(name: string): string {
  const plain = name
    .toLowerCase()
    .replace(/[^a-z\d_]+/g, '-')
    .slice(0, LONGEST_NAME)
    .replace(/^-|-$/g, '');
  if (plain === name && name !== '' && !RESERVED_ON_WINDOWS.test(name)) return name;
  return `${plain}--${digestOf(name).slice(0, 8)}`.replace(/^-/, '_-');
}

/** A workspace's cassettes: a folder for each case, and in it a file for each model, surface and repeat. */
export class Cassettes {
  private readonly paths: PortablePaths;
  private readonly shared: string;

  constructor(private readonly root: string) {
    this.paths = PortablePaths.ofWorkspace(root);
    this.shared = join(root, SHARED_FOLDER, 'cassettes');
  }

  /** From both folders, as the user may have moved one to keep it. The newest comes first. */
  async ofCase(caseId: string): Promise<Cassette[]> {
    const cassettes: Cassette[] = [];
    for (const base of [this.shared, localPath(this.root, 'cassettes')]) {
      const folder = join(base, safeName(caseId));
      const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jsonl')) : [];
      for (const name of names.sort()) cassettes.push(await this.read(join(folder, name)));
    }
    return cassettes
      .filter(({ start }) => start.case_id === caseId)
      .sort((a, b) => Date.parse(b.start.recorded_at) - Date.parse(a.start.recorded_at));
  }

  /** Only a disposable fixture's data may go where git will take it. Returns the file. */
  async write(start: TrialStart, events: readonly TrialEvent[]): Promise<string> {
    const base = start.fixture?.disposable ? this.shared : makeLocalPart(this.root, 'cassettes');
    const parts = [start.model, ...(start.surface_name === undefined ? [] : [start.surface_name])];
    const file = join(
      base,
      safeName(start.case_id),
      `${parts.map(safeName).join('.')}.${start.repeat}.jsonl`,
    );
    const text = events.map((event) => `${JSON.stringify(event)}\n`).join('');
    await writeText(file, this.paths.hideIn(text), { fsync: false });
    return workspacePath(this.root, file);
  }

  remove({ file }: Cassette): Promise<void> {
    return rm(join(this.root, file), { force: true });
  }

  async read(path: string): Promise<Cassette> {
    const file = workspacePath(this.root, path);
    const refuse = (line: number, cause: string): never => {
      throw new InputError(`${file}:${line}: ${cause} Remove the cassette, or record it again in live mode.`);
    };
    const lines = this.paths.restoreIn(await readText(path, file)).split('\n');
    const first = lines.find((line) => line.trim() !== '') ?? refuse(1, 'The file is empty.');
    const format = parseObject(first)?.format;
    if (typeof format === 'string' && format !== FORMATS.cassette)
      throw new InputError(`${file} ${otherFormat(format, [FORMATS.cassette])}`);
    const events = lines.flatMap((line, index) => {
      if (line.trim() === '') return [];
      return parseEvent(line) ?? refuse(index + 1, `This is no event of the format ${FORMATS.cassette}.`);
    });
    const [start] = events;
    if (start?.type !== 'trial') return refuse(1, 'The start of the trial is missing.');
    if (events.at(-1)?.type !== 'end') refuse(events.length, 'The end of the trial is missing.');
    return { file, start, events };
  }
}

function parseEvent(line: string): TrialEvent | undefined {
  // zod's copy would lose an argument that is called __proto__.
  const event = parseObject(line);
  return TrialEvent.safeParse(event).success ? (event as TrialEvent) : undefined;
}
