import type { Config } from '../formats/config.ts';
import type { ReviewReport } from '../formats/drafting.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { JobContext, JobResult, ReviewRequest } from '../formats/job.ts';
import { FORMATS } from '../formats/names.ts';
import { applyPolicy } from '../lint/policy.ts';
import { loadConfig } from '../workspace/config.ts';
import { expandPaths, filesNamed } from '../workspace/find-files.ts';
import { withCatalog } from './catalog-source.ts';
import { Questioner } from './questions.ts';
import { reviewCatalog } from './review/catalog.ts';
import { reviewTrials } from './review/traces.ts';
import { keepOwnSecrets, readTrials, trialsNamed, type StoredTrial } from './stored-trials.ts';

export type Opinions = Pick<
  ReviewReport,
  'subject' | 'total' | 'reviewed' | 'findings' | 'dropped' | 'trials' | 'not_measured'
>;

/** Asks a model what no rule can see. Its opinions never fail the job; what it left unreviewed does. */
export async function review(request: ReviewRequest, context: JobContext): Promise<JobResult<ReviewReport>> {
  const { root, files = [], tools, trial } = request;
  const config = await loadConfig(root, request.configFile);
  const find = (folder: string): Promise<string[]> => filesNamed(['*.jsonl'], folder);
  const paths = await expandPaths(root, files, { find, what: 'traces or cassettes' });
  const isOfTraces = paths.length > 0 && paths.every((path) => path.endsWith('.jsonl'));
  if (!isOfTraces && paths.length > 1)
    throw new InputError('Give one catalog, or any number of traces (*.jsonl).');
  if (isOfTraces ? tools : trial) throw new InputError('--tool is for a catalog, and --trial for traces.');
  await keepOwnSecrets(root, context);

  if (!isOfTraces) {
    const questioner = await Questioner.open(request, config, context);
    return withCatalog({ ...request, toolsFile: paths[0] }, context, async (source) =>
      conclude(await reviewCatalog(source, tools, questioner), questioner, config, context),
    );
  }
  const stored: StoredTrial[][] = [];
  for (const path of paths) stored.push(await readTrials(root, path, context));
  const trials = trialsNamed(stored.flat(), trial);
  const questioner = await Questioner.open(request, config, context);
  return conclude(await reviewTrials(trials, questioner, context), questioner, config, context);
}

function conclude(
  opinions: Opinions,
  questioner: Questioner,
  config: Config,
  context: JobContext,
): JobResult<ReviewReport> {
  const kept = applyPolicy(opinions.findings, config);
  // The configuration may silence an opinion, and never make it graver.
  const findings = kept.findings.map((finding) => ({ ...finding, severity: 'info' as const }));
  const { findings: _all, ...rest } = opinions;
  const report = { format: FORMATS.review, ...questioner.bill(), ...rest, suppressed: kept.suppressed };
  if (findings.length > 0) context.emit({ type: 'findings', findings });
  context.emit({ type: 'reviewed', report });
  return { exitCode: EXIT.passed, ...questioner.failure, report: { ...report, findings } };
}
