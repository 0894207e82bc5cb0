import { resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { compareCorpus, countObserved, observationOf } from '../compare/corpus.ts';
import type { Corpus, Evaluator, Verification } from '../formats/corpus.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import { FORMATS, READINESS_STANDARD } from '../formats/names.ts';
import { isInside } from '../workspace/files.ts';
import { CORPUS, readCorpus, readTargets, REPLAY, requireReplaceable, writeBundle } from './corpus/bundle.ts';
import { survey, type SurveyOptions } from './corpus/survey.ts';

export interface CollectRequest extends SurveyOptions {
  root: string;
  targets: string;
  out: string;
}

const evaluator: Evaluator = {
  version: manifest.version,
  platform: `${process.platform}-${process.arch}`,
  standard: READINESS_STANDARD,
};

export async function collectCorpus(
  request: CollectRequest,
  context: JobContext,
): Promise<JobResult<Corpus>> {
  const { root, out } = request;
  const list = await readTargets(root, request.targets);
  await requireReplaceable(root, out, CORPUS);
  const probed = await survey(list, request, context);
  const population = probed.map(observationOf);
  const head: Corpus = { format: FORMATS.corpus, evaluator, targets_sha256: list.sha256, population };
  // An outage must not cost the user the corpus that they have.
  if (countObserved(population) === 0)
    return {
      exitCode: EXIT.unreachable,
      report: head,
      error: 'No target was observed, so nothing was saved.',
    };
  await writeBundle(root, out, CORPUS, { head, probed });
  return { exitCode: EXIT.passed, report: head };
}

export async function replayCorpus(
  request: CollectRequest & { corpus: string },
  context: JobContext,
): Promise<JobResult<Verification>> {
  const { root, out } = request;
  const list = await readTargets(root, request.targets);
  const corpus = await readCorpus(root, request.corpus, list);
  const { standard, version, platform } = corpus.head.evaluator;
  if (standard !== evaluator.standard) {
    throw new InputError(
      `${request.corpus} was scored by ${standard}, and this version scores by ${evaluator.standard}. Collect it again.`,
    );
  }
  if (isInside(resolve(root, request.corpus), resolve(root, out)))
    throw new InputError(`Give --out a folder outside ${request.corpus}.`);
  await requireReplaceable(root, out, REPLAY);
  if (version !== evaluator.version || platform !== evaluator.platform) {
    const text = `The corpus was collected by version ${version} on ${platform}, and this is ${evaluator.version} on ${evaluator.platform}. A difference may come from that.`;
    context.emit({ type: 'note', text });
  }
  const probed = await survey(list, request, context);
  const { passed, ...results } = compareCorpus(corpus.probed, probed);
  const format = FORMATS.corpusVerification;
  const head: Verification = { format, passed, evaluator, corpus_sha256: corpus.sha256, ...results };
  await writeBundle(root, out, REPLAY, { head, probed });
  return { exitCode: passed ? EXIT.passed : EXIT.failed, report: head };
}
