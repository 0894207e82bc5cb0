import type { FindingsReport } from '../formats/finding.ts';
import type { JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import { reportStartFailure, startAndLint, verdict } from './assess.ts';
import { LiveServer } from './live-server.ts';

/** Lints a live server's catalog, and calls no tool. `fix` applies the safe patches to its source. */
export function lintServer(
  request: ServerRequest & { fix?: boolean },
  context: JobContext,
): Promise<JobResult<FindingsReport>> {
  return LiveServer.use(request, context, async (server) => {
    try {
      const { reporter } = await startAndLint(server, request, context);
      const report = await reporter.report();
      if (!request.fix) return verdict(report);
      const { fixSources } = await import('./fix-sources.ts');
      return verdict({ ...report, ...(await fixSources(request.root, report.findings)) });
    } catch (error) {
      return reportStartFailure(error, server, context);
    }
  });
}
