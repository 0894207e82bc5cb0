import { isDeepStrictEqual } from 'node:util';
import { compareCorpus } from '../../compare/corpus.ts';
import type { CorpusCheck } from '../../formats/corpus.ts';
import { EXIT, messageOf, type ExitCode } from '../../formats/errors.ts';
import { FORMATS } from '../../formats/names.ts';
import { EvidenceError, haveSameNames, readBundle, readCorpus, readTargets, REPLAY } from './bundle.ts';

export interface EvidenceRequest {
  root: string;
  targets: string;
  corpus: string;
  evidence: string;
}

export interface CheckedEvidence {
  exitCode: ExitCode;
  report: CorpusCheck;
  /** The file and place of the fault. Unlike the report, it names and may quote what it read. */
  detail?: string;
}

/** Works out the corpus and its replay again from their reports. Nothing is started. */
export async function checkEvidence(request: EvidenceRequest): Promise<CheckedEvidence> {
  const { root, evidence } = request;
  const format = FORMATS.corpusCheck;
  try {
    const corpus = await readCorpus(root, request.corpus, await readTargets(root, request.targets));
    const { head, probed } = await readBundle(root, evidence, REPLAY);
    if (head.corpus_sha256 !== corpus.sha256 || !haveSameNames(probed, corpus.probed))
      throw new EvidenceError('origin', `${evidence} is not a replay of ${request.corpus}.`);
    const { passed, counts, population } = head;
    const derived = compareCorpus(corpus.probed, probed);
    if (!isDeepStrictEqual(derived, { passed, counts, population })) {
      const altered = population.find((each, index) => !isDeepStrictEqual(each, derived.population[index]));
      const what = altered ? `the entry of "${altered.name}"` : 'the verdict or a count';
      throw new EvidenceError('replay', `In ${evidence}, ${what} does not follow from the reports.`);
    }
    return { exitCode: passed ? EXIT.passed : EXIT.failed, report: { format, valid: true, passed, counts } };
  } catch (error) {
    const fault = error instanceof EvidenceError ? error.fault : 'unreadable';
    return {
      exitCode: EXIT.badInput,
      report: { format, valid: false, passed: false, fault },
      detail: messageOf(error),
    };
  }
}
