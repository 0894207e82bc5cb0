import { countsOf } from '../../compare/baseline/behaviour.ts';
import type { BaselineStatus } from '../../formats/baseline.ts';
import { EXIT } from '../../formats/errors.ts';
import type { JobResult } from '../../formats/job.ts';
import { FORMATS } from '../../formats/names.ts';
import { labelOf, loadBaselines } from '../../workspace/baselines.ts';

/** What the workspace's baselines hold. No server is started. */
export async function baselineStatus(root: string): Promise<JobResult<BaselineStatus>> {
  const baselines = (await loadBaselines(root)).map(({ file, baseline }) => ({
    server: labelOf(baseline.server),
    file,
    scope: baseline.scope,
    counts: countsOf(baseline),
    log: baseline.log,
  }));
  return {
    exitCode: baselines.length > 0 ? EXIT.passed : EXIT.failed,
    report: { format: FORMATS.baselineStatus, baselines },
  };
}
