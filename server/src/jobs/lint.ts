import type { FindingsReport } from '../formats/finding.ts';
import type { JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import { CASE_FILES, CONFIG_FILE, PROBE_MANIFEST_FILE } from '../formats/names.ts';
import type { PatchChoice } from '../formats/patch-choice.ts';
import type { KnownCatalog } from '../lint/records/routes.ts';
import { isNamed } from '../workspace/find-files.ts';
import { patched, reportStartFailure, startAndLint, verdict } from './assess.ts';
import { LiveServer } from './live-server.ts';

export interface LintRequest extends ServerRequest, PatchChoice {
  files: readonly string[];
}

/** Lints files or a live server's catalog. It calls no tool. */
export async function lint(request: LintRequest, context: JobContext): Promise<JobResult<FindingsReport>> {
  const files = request.files.length > 0 ? request.files : await filesByDefault(request);
  if (files.length === 0) return lintServer(request, context);
  const { lintFiles } = await import('./lint-files.ts');
  if (!choosesServer(request)) return verdict(await lintFiles({ ...request, files }));
  return LiveServer.use(request, context, async (server) => {
    const listLive = async (): Promise<KnownCatalog> => {
      const { catalog } = await server.start();
      return { label: "the server's catalog", tools: context.redact(catalog.tools) };
    };
    try {
      return verdict(await lintFiles({ ...request, files, listLive }));
    } catch (error) {
      return reportStartFailure(error, server, context);
    }
  });
}

function choosesServer({ server }: LintRequest): boolean {
  return (server.command ?? server.url ?? server.server) !== undefined;
}

/** With nothing named, a server that is chosen or declared comes first, then the workspace's files. */
async function filesByDefault(request: LintRequest): Promise<string[]> {
  if (choosesServer(request)) return [];
  const { root } = request;
  const [{ discoverServers }, { findLintableFiles }] = await Promise.all([
    import('../workspace/discovery/index.ts'),
    import('./lint-files.ts'),
  ]);
  const { servers, proposals } = await discoverServers(root);
  if (servers.length > 0) return [];
  const files = await findLintableFiles(root);
  // Settings and cases are about a server, which the folder may hold without declaring it.
  const isAboutServer = files.every((file) =>
    isNamed(file, [CONFIG_FILE, PROBE_MANIFEST_FILE, ...CASE_FILES]),
  );
  return isAboutServer && proposals.length > 0 ? [] : files;
}

export function lintServer(request: LintRequest, context: JobContext): Promise<JobResult<FindingsReport>> {
  return LiveServer.use(request, context, async (server) => {
    try {
      const { reporter } = await startAndLint(server, request, context, { onlyLists: true });
      await reporter.addUnusedSuppressions(request.configFile);
      return verdict(await patched(await reporter.report(), request, context));
    } catch (error) {
      return reportStartFailure(error, server, context);
    }
  });
}
