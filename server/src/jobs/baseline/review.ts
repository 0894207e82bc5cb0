import type { BaselineReport } from '../../formats/baseline.ts';
import type { JobContext, JobRequests, JobResult } from '../../formats/job.ts';
import { diffBaseline, initBaseline, updateBaseline } from '../baseline.ts';

const ACTIONS = { init: initBaseline, diff: diffBaseline, update: updateBaseline };

/** The editor's job, whose review list is drawn from the report as an event. */
export async function review(
  request: JobRequests['baseline'],
  context: JobContext,
): Promise<JobResult<BaselineReport>> {
  const result = await ACTIONS[request.action]({ ...request, scope: {} }, context);
  context.emit({ type: 'baseline', report: result.report });
  return result;
}
