// A corpus and a replay are each a folder that holds exactly one head file and reports/NAME.json.
import type { Dirent } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';
import { observationOf, textDigest, type Probed } from '../../compare/corpus.ts';
import {
  ABSENCES,
  Corpus,
  CorpusTargets,
  Verification,
  type CorpusTarget,
  type EvidenceFault,
  type Observation,
} from '../../formats/corpus.ts';
import { InputError, messageOf } from '../../formats/errors.ts';
import { documentText } from '../../formats/json.ts';
import { FORMATS } from '../../formats/names.ts';
import { readProbeReport } from '../../report/probe-read.ts';
import { readText } from '../../workspace/files.ts';
import { parseKept } from '../../workspace/kept-file.ts';
import { writeText } from '../../workspace/write.ts';

const REPORTS = 'reports';

interface Kind<Head> {
  file: string;
  format: string;
  shape: z.ZodType<Head>;
}
export const CORPUS: Kind<Corpus> = { file: 'corpus.json', format: FORMATS.corpus, shape: Corpus };
export const REPLAY: Kind<Verification> = {
  file: 'verification.json',
  format: FORMATS.corpusVerification,
  shape: Verification,
};

export class EvidenceError extends InputError {
  constructor(
    readonly fault: EvidenceFault,
    message: string,
  ) {
    super(message);
  }
}

export interface TargetsFile {
  file: string;
  folder: string;
  sha256: string;
  targets: CorpusTarget[];
}

export interface Bundle<Head> {
  head: Head;
  sha256: string;
  probed: Probed[];
}

export async function readTargets(root: string, file: string): Promise<TargetsFile> {
  const path = resolve(root, file);
  const text = await readText(path, file);
  const { targets } = parseKept(CorpusTargets, FORMATS.corpusTargets, file, text);
  return { file, folder: dirname(path), sha256: textDigest(text), targets };
}

async function entriesOf(path: string, shownAs: string): Promise<Dirent[]> {
  try {
    return await readdir(path, { withFileTypes: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw new InputError(`Cannot read the folder ${shownAs}: ${messageOf(error)}.`);
  }
}

/** The bundle's head, once it is certain that the folder holds what the head lists, no more and no link. */
async function readHead<Head extends { population: Observation[] }>(
  root: string,
  folder: string,
  kind: Kind<Head>,
): Promise<Omit<Bundle<Head>, 'probed'>> {
  const requireOnly = async (within: string, belongs: (entry: Dirent) => boolean): Promise<void> => {
    const stranger = (await entriesOf(resolve(root, within), within)).find((entry) => !belongs(entry));
    if (!stranger) return;
    const what = stranger.isSymbolicLink() ? 'is a link' : 'does not belong there';
    throw new EvidenceError('layout', `${join(within, stranger.name)} ${what}.`);
  };
  await requireOnly(folder, (entry) =>
    entry.isFile() ? entry.name === kind.file : entry.isDirectory() && entry.name === REPORTS,
  );
  const file = join(folder, kind.file);
  const text = await readText(resolve(root, file), file);
  const head = parseKept(kind.shape, kind.format, file, text);
  const listed = new Set(head.population.flatMap((each) => (each.report_sha256 ? `${each.name}.json` : [])));
  await requireOnly(join(folder, REPORTS), (entry) => entry.isFile() && listed.delete(entry.name));
  const [missing] = listed;
  if (missing) throw new EvidenceError('layout', `${join(folder, REPORTS, missing)} is missing.`);
  return { head, sha256: textDigest(text) };
}

export async function readBundle<Head extends { population: Observation[] }>(
  root: string,
  folder: string,
  kind: Kind<Head>,
): Promise<Bundle<Head>> {
  const { head, sha256 } = await readHead(root, folder, kind);
  const probed: Probed[] = [];
  for (const { name, reason, report_sha256 } of head.population) {
    if (report_sha256 === undefined) {
      // Any other reason fails the comparison with what this gives.
      probed.push({ name, absence: ABSENCES.find((each) => each === reason) ?? 'refused' });
      continue;
    }
    const file = join(folder, REPORTS, `${name}.json`);
    const text = await readText(resolve(root, file), file);
    probed.push({ name, text, report: readProbeReport(file, text) });
  }
  return { head, sha256, probed };
}

export const haveSameNames = (
  some: readonly { name: string }[],
  others: readonly { name: string }[],
): boolean => some.length === others.length && some.every(({ name }, index) => name === others[index]!.name);

/** A corpus that is of these targets and follows from its reports. */
export async function readCorpus(root: string, folder: string, list: TargetsFile): Promise<Bundle<Corpus>> {
  const corpus = await readBundle(root, folder, CORPUS);
  const { targets_sha256, population } = corpus.head;
  if (targets_sha256 !== list.sha256 || !haveSameNames(population, list.targets))
    throw new EvidenceError('targets', `${list.file} has changed since ${folder} was collected.`);
  const altered = population.find(
    (each, index) => !isDeepStrictEqual(each, observationOf(corpus.probed[index]!)),
  );
  if (altered)
    throw new EvidenceError(
      'corpus',
      `In ${folder}, the entry and the report of "${altered.name}" disagree.`,
    );
  return corpus;
}

/** Only an empty folder, or an earlier bundle of the same kind with nothing added, is ever replaced. */
export async function requireReplaceable<Head extends { population: Observation[] }>(
  root: string,
  folder: string,
  kind: Kind<Head>,
): Promise<void> {
  if ((await entriesOf(resolve(root, folder), folder)).length === 0) return;
  await readHead(root, folder, kind).catch((error: unknown) => {
    throw new InputError(`${folder} is left as it is: ${messageOf(error)} Give --out a new or empty folder.`);
  });
}

/** Written beside its place and then moved there, so that the folder is never half of one run and half of another. */
export async function writeBundle<Head extends { population: Observation[] }>(
  root: string,
  folder: string,
  kind: Kind<Head>,
  { head, probed }: Omit<Bundle<Head>, 'sha256'>,
): Promise<void> {
  const path = resolve(root, folder);
  let scratch: string | undefined;
  try {
    await mkdir(dirname(path), { recursive: true });
    scratch = await mkdtemp(join(dirname(path), `.${basename(path)}-`));
    const fresh = join(scratch, 'new');
    await writeText(join(fresh, kind.file), documentText(head));
    for (const each of probed)
      if ('text' in each) await writeText(join(fresh, REPORTS, `${each.name}.json`), each.text);
    await requireReplaceable(root, folder, kind);
    await mkdir(path, { recursive: true });
    await rename(path, join(scratch, 'old'));
    await rename(fresh, path);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`Cannot write ${folder}: ${messageOf(error)}.`);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}
