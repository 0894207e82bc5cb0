import { rm } from 'node:fs/promises';
import type { JobContext, JobResult, RunRequest } from '../../formats/job.ts';
import type { ImproveReport, TryReport } from '../../formats/try-report.ts';
import { writeText } from '../../workspace/write.ts';
import { saveReports } from '../render.ts';
import { outPathOf } from '../run/output.ts';

type Result = JobResult<TryReport | ImproveReport>;

/** The file of `--out` never holds an earlier verdict. */
export async function withOutFile(
  request: RunRequest,
  context: JobContext,
  work: (context: JobContext) => Promise<Result>,
): Promise<Result> {
  if (request.out === undefined) return work(context);
  const file = await outPathOf(request, request.out);
  // A place that cannot be written is found before anything is spent.
  await writeText(file, '');
  await rm(file);
  const result = await work(context);
  const report = context.redact(result.report);
  if (report) await saveReports([report], file, request);
  return result;
}
