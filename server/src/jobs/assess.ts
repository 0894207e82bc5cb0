import { EXIT } from '../formats/errors.ts';
import type { Finding, FindingsReport } from '../formats/finding.ts';
import type { JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import { FORMATS } from '../formats/names.ts';
import { pickerFor, type PatchChoice } from '../formats/patch-choice.ts';
import { count } from '../formats/words.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { loadConfig } from '../workspace/config.ts';
import type { ListedServer, LiveServer } from './live-server.ts';
import type { Reporter } from './reporter.ts';

export interface Assessment {
  listed: ListedServer;
  /** Holds the lint findings already. */
  reporter: Reporter;
}

/** How every job with findings begins: start the server, list its catalog and lint it. */
export async function startAndLint(
  server: LiveServer,
  request: ServerRequest,
  context: JobContext,
  { heedsBaseline = true, onlyLists = false } = {},
): Promise<Assessment> {
  const { root, configFile } = request;
  let loading: Promise<Reporter> | undefined;
  const loadReporter = (): Promise<Reporter> =>
    (loading ??= Promise.all([import('./reporter.ts'), loadConfig(root, configFile)]).then(
      ([{ Reporter }, config]) => new Reporter(root, server.target, config, context, heedsBaseline),
    ));
  // A faulty configuration is thrown below; until then it only cuts the wait short.
  const starting = server.start(() => void loadReporter().catch(() => server.connector.close()));
  const listed = await starting.finally(() => loading);
  // It then leaves while we lint. The job's end waits for that.
  if (onlyLists) void server.connector.close();
  const reporter = await loadReporter();
  await reporter.lint(listed);
  return { listed, reporter };
}

/** The report after the chosen patches have been applied to the server's source. */
export async function patched(
  report: FindingsReport,
  request: ServerRequest & PatchChoice,
  context: JobContext,
): Promise<FindingsReport> {
  const pick = pickerFor(request);
  if (!pick) return report;
  const { fixSources } = await import('./fix-sources.ts');
  const result = await fixSources(request.root, report.findings, pick);
  const left = result.findings.filter(({ rule }) => request.apply?.includes(rule));
  if (left.length > 0) {
    const text = `Not patched: ${count(left.length, 'finding')}. A patch is applied only if it needs none of your words and its place in editable source is certain.`;
    context.emit({ type: 'note', text });
  }
  return { ...report, ...result };
}

export function verdict<Report extends { findings: Finding[] }>(report: Report): JobResult<Report> {
  const failed = report.findings.some(({ severity }) => severity === 'error');
  return { exitCode: failed ? EXIT.failed : EXIT.passed, report };
}

/** Turns a failed start into a report with that one finding. Any other error is thrown again. */
export async function reportStartFailure(
  error: unknown,
  server: LiveServer,
  context: JobContext,
): Promise<JobResult<FindingsReport>> {
  if (!(error instanceof StartFailure)) throw error;
  const { startFailureFinding } = await import('../probe/rules/start-failed.ts');
  const findings = [{ ...startFailureFinding(error), location: server.target.declaredAt }];
  context.emit({ type: 'findings', findings });
  return {
    exitCode: error.exitCode,
    report: { format: FORMATS.findings, tools: 0, findings, suppressed: 0 },
  };
}
