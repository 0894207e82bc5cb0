import { EXIT } from '../formats/errors.ts';
import type { JobContext, JobResult, RunRequest } from '../formats/job.ts';
import { runCases } from './run.ts';

/** Lists the catalog and prices the run, in an `estimate` event. No model is asked, and no tool is called. */
export async function estimateRun(request: RunRequest, context: JobContext): Promise<JobResult<never>> {
  // No cap, so that the answer is the cap that it needs and never a refusal.
  const { exitCode, error } = await runCases({ ...request, estimateOnly: true, maxCost: Infinity }, context);
  return { exitCode: exitCode === EXIT.failed && !error ? EXIT.passed : exitCode, error };
}
