import type { FindingsReport } from '../formats/finding.ts';
import type { CheckRequest, JobContext, JobResult } from '../formats/job.ts';
import type { PatchChoice } from '../formats/patch-choice.ts';
import { patched, startAndLint, verdict } from './assess.ts';
import { Battery } from './battery.ts';
import { LiveServer } from './live-server.ts';

/** The main job: lint the server's catalog and run the battery's quick, light part. */
export function check(
  request: CheckRequest & PatchChoice,
  context: JobContext,
): Promise<JobResult<FindingsReport>> {
  return LiveServer.use(request, context, async (server) => {
    const battery = await Battery.prepare(server, request, context, 'quick');
    try {
      const assessment = await startAndLint(server, request, context);
      const measured = await battery.run(assessment);
      await assessment.reporter.addUnusedSuppressions(request.configFile);
      return verdict({
        ...(await patched(await assessment.reporter.report(), request, context)),
        job: 'check',
        ...measured,
      });
    } catch (error) {
      const failed = await battery.reportStartFailure(error);
      return { ...failed, report: failed.report && { ...failed.report, job: 'check' } };
    }
  });
}
