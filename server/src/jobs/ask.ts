import { EXIT } from '../formats/errors.ts';
import type { AskRequest, JobContext, JobResult } from '../formats/job.ts';
import type { RunReport } from '../formats/run-report.ts';
import { runCases } from './run.ts';

/** One request to one model, under the guard and the cap of a live run. Nothing is expected, and no cassette is kept. */
export async function ask(
  { request, model, principal, fixture, ...rest }: AskRequest,
  context: JobContext,
): Promise<JobResult<RunReport>> {
  const adHoc = { case_id: 'ask', request, principal, fixture, expected: {} };
  const result = await runCases(
    { ...rest, files: [], mode: 'live', models: [model], record: false, adHoc },
    context,
  );
  return result.exitCode === EXIT.failed && !result.error ? { ...result, exitCode: EXIT.passed } : result;
}
