import { mergeShards } from '../compare/runs/merge.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import type { RunReport } from '../formats/run-report.ts';
import { buildRunReport } from '../judge/run-report.ts';
import { readRunFile } from '../workspace/past-runs.ts';
import { exitCodeOf } from './render.ts';
import { failure } from './run-job.ts';
import { keepRun, OutFile } from './run/output.ts';

export interface MergeRequest {
  root: string;
  files: readonly string[];
  out?: string;
}

/** Joins the reports of a run's shards. The result becomes the folder's last run. */
export async function merge(
  { root, files, out }: MergeRequest,
  context: JobContext,
): Promise<JobResult<RunReport>> {
  const outFile = out === undefined ? undefined : new OutFile({ root, files }, out);
  await outFile?.begin(buildRunReport({ mode: 'replay', status: 'running' }));
  let report: RunReport;
  try {
    const inputs = [];
    for (const file of files) inputs.push({ file, report: await readRunFile(root, file) });
    report = mergeShards(inputs);
  } catch (cause) {
    await outFile?.end(buildRunReport({ mode: 'replay', status: 'failed', message: failure(cause).error }));
    throw cause;
  }
  await keepRun(root, report, context);
  await outFile?.end(report);
  return { exitCode: await exitCodeOf([report]), report };
}
