import type { FindingsReport } from '../formats/finding.ts';
import type { CheckRequest, JobContext, JobResult } from '../formats/job.ts';
import { reportStartFailure, startAndLint, verdict } from './assess.ts';
import { LiveServer } from './live-server.ts';

/** The main job: lint the server's catalog and run the battery's quick, light part. */
export function check(request: CheckRequest, context: JobContext): Promise<JobResult<FindingsReport>> {
  return LiveServer.use(request, context, async (server) => {
    try {
      const { reporter } = await startAndLint(server, request, context);
      return verdict(await reporter.report());
    } catch (error) {
      return reportStartFailure(error, server, context);
    }
  });
}
