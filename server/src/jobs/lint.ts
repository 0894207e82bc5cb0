import type { FindingsReport } from '../formats/finding.ts';
import type { JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import { reportStartFailure, startAndLint, verdict } from './assess.ts';
import { LiveServer } from './live-server.ts';

export interface LintRequest extends ServerRequest {
  files: readonly string[];
  /** Apply the safe patches. */
  fix?: boolean;
}

/** Lints files or a live server's catalog. It calls no tool. */
export async function lint(request: LintRequest, context: JobContext): Promise<JobResult<FindingsReport>> {
  const files = request.files.length > 0 ? request.files : await filesByDefault(request);
  if (files.length === 0) return lintServer(request, context);
  const { lintFiles } = await import('./lint-files.ts');
  return verdict(await lintFiles({ ...request, files }));
}

/** With nothing named, a server that is chosen or declared comes first, then the workspace's files. */
async function filesByDefault({ root, server }: LintRequest): Promise<string[]> {
  if ((server.command ?? server.url ?? server.server) !== undefined) return [];
  const [{ discoverServers }, { findLintableFiles }] = await Promise.all([
    import('../workspace/discovery/index.ts'),
    import('./lint-files.ts'),
  ]);
  const { servers } = await discoverServers(root);
  return servers.length > 0 ? [] : findLintableFiles(root);
}

export function lintServer(request: LintRequest, context: JobContext): Promise<JobResult<FindingsReport>> {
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
