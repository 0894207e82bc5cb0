import type { Commands, JobContext, JobKind, JobRequests, JobResult } from '../formats/job.ts';

type Work<Request> = (
  request: Request,
  context: JobContext,
  commands: Commands,
) => Promise<JobResult<unknown>>;

/** Each job loads only when it is the one asked for. */
export const JOBS: { [Kind in JobKind]: Work<JobRequests[Kind]> } = {
  check: async (request, context) => (await import('../jobs/check.ts')).check(request, context),
  lint: async (request, context) =>
    (await import('../jobs/lint.ts')).lintServer({ ...request, files: [] }, context),
  probe: async (request, context) => (await import('../jobs/probe.ts')).probe(request, context),
  init: async (request, context) => (await import('../jobs/init.ts')).init(request, context),
  review: async (request, context) => (await import('../jobs/review.ts')).review(request, context),
  draft: async (request, context) => (await import('../jobs/draft.ts')).draft(request, context),
  regression: async (request, context) => (await import('../jobs/save-case.ts')).saveCase(request, context),
  run: async (request, context) => (await import('../jobs/run.ts')).runCases(request, context),
  estimate: async (request, context) => (await import('../jobs/estimate.ts')).estimateRun(request, context),
  ask: async (request, context) => (await import('../jobs/ask.ts')).ask(request, context),
  import: async (request, context) => (await import('../jobs/import.ts')).importTranscripts(request, context),
  try: async (request, context) => (await import('../jobs/try.ts')).tryOverlay(request, context),
  improve: async (request, context) => (await import('../jobs/improve.ts')).improve(request, context),
  describe: async (request, context) => (await import('../jobs/describe.ts')).describe(request, context),
  baseline: async (request, context) => (await import('../jobs/baseline/review.ts')).review(request, context),
  session: async (...given) => (await import('../jobs/session.ts')).session(...given),
};
