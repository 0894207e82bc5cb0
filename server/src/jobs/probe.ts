import type { Config } from '../formats/config.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { JobContext, JobResult, ProbeChoice } from '../formats/job.ts';
import { FORMATS, PROBE_MANIFEST_FILE, type ProbeKind } from '../formats/names.ts';
import { callsOf } from '../formats/probe-manifest-faults.ts';
import type { ProbeCase } from '../formats/probe-manifest.ts';
import type { ProbeReport } from '../formats/probe-report.ts';
import { applyPolicy } from '../lint/policy.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { contractOf } from '../probe/contract.ts';
import { noSession } from '../probe/manifest/failure.ts';
import { loadManifest, type ManifestFile } from '../probe/manifest/load.ts';
import { runManifest } from '../probe/manifest/run.ts';
import { findingsOf, resultOf } from '../probe/manifest/verdict.ts';
import { gateReadiness, type Floors } from '../probe/readiness/floors.ts';
import { startFailed } from '../probe/rules/start-failed.ts';
import { probeExitCode, withVerdict } from '../report/probe-verdict.ts';
import { loadConfig } from '../workspace/config.ts';
import { startAndLint } from './assess.ts';
import { Battery } from './battery.ts';
import { LiveServer } from './live-server.ts';
import { readSettingFlags, type SettingFlags } from './probe-settings.ts';
import { requireConfirmedTarget } from './vouch.ts';

export interface ProbeRequest extends ProbeChoice, Floors, SettingFlags {
  /** By default the workspace's own, if it has one. */
  manifestFile?: string;
  /** Run only the manifest's cases of these kinds, and no battery. */
  kinds?: ProbeKind[];
}

type Unjudged = Omit<ProbeReport, 'passed'>;

/**
 * The manifest's cases, then lint and the whole battery. One follows the other on sessions of its own,
 * so that neither disturbs the other's verdicts. The report still holds evidence: see `shareable`.
 */
export async function probe(request: ProbeRequest, context: JobContext): Promise<JobResult<ProbeReport>> {
  const { root, kinds, caseIds } = request;
  const gateOnly = request.gateOnly || kinds !== undefined;
  const file = caseIds?.length === 0 ? undefined : await loadManifest(root, request.manifestFile);
  if (gateOnly) refuseUselessGate(request, file);
  const cases = file?.select(kinds, request.allowMutation ?? false, caseIds) ?? [];
  const config = await loadConfig(root, request.configFile);
  const applyFlags = await readSettingFlags(root, request);

  const report: Unjudged = {
    format: FORMATS.probe,
    manifest: file && { file: file.name, sha256: file.sha256 },
    tools: undefined,
    cases: [],
    findings: [],
    suppressed: 0,
  };
  await LiveServer.use(request, context, async (server) => {
    const battery = await Battery.prepare(server, request, context, 'full');
    try {
      if (file) Object.assign(report, await runCases(file, cases, server, config, request, context));
      if (gateOnly) return;
      // Readiness, and the baseline itself, are made from this report.
      const assessment = await startAndLint(server, request, context, { heedsBaseline: false });
      const { listed, reporter } = assessment;
      const { called, not_measured, readiness } = await battery.run(assessment, applyFlags);
      const { server: summary, tools, findings, suppressed } = await reporter.report();
      // The catalog comes last in the document, whoever listed it first.
      delete report.catalog;
      Object.assign(report, {
        server: summary,
        tools,
        findings: [...report.findings, ...findings],
        suppressed: report.suppressed + suppressed,
        called,
        not_measured,
        readiness,
        readiness_gate: readiness && gateReadiness(readiness, request),
        catalog: { tools: contractOf(listed.catalog.tools) },
      } satisfies Partial<Unjudged>);
    } catch (error) {
      const { exitCode, report: failed } = await battery.reportStartFailure(error);
      report.findings.push(...(failed?.findings ?? []));
      if (exitCode !== EXIT.unreachable || !(error instanceof StartFailure)) return;
      report.incomplete = startFailed.id;
      if (report.cases.length === 0)
        report.cases = cases.map((each) => resultOf({ probe: each, failure: noSession(error) }));
    }
  });
  return { exitCode: probeExitCode(report), report: withVerdict(report) };
}

function refuseUselessGate({ minReadiness, minAreas }: Floors, file: ManifestFile | undefined): void {
  if (minReadiness !== undefined || minAreas !== undefined) {
    throw new InputError(
      '--min-readiness and --min-area need the battery, which --gate-only and --probe leave out.',
    );
  }
  if (!file) {
    throw new InputError(
      `There is no ${PROBE_MANIFEST_FILE} here to run. Name one with --manifest, or draft one with "mcp-assay init".`,
    );
  }
}

async function runCases(
  file: ManifestFile,
  cases: ProbeCase[],
  server: LiveServer,
  config: Config,
  request: ProbeRequest,
  context: JobContext,
): Promise<Partial<Unjudged>> {
  if (cases.some((each) => callsOf(each).length > 0))
    await requireConfirmedTarget(server.target, context.host, "the manifest's tools");
  await server.build();
  const run = await runManifest(file, cases, server.target.launch, request, context);
  const { findings, suppressed } = applyPolicy(
    run.outcomes.flatMap((outcome) => findingsOf(outcome, file)),
    config,
  );
  if (findings.length > 0) context.emit({ type: 'findings', findings });
  return {
    server: run.server,
    tools: run.tools?.length,
    cases: run.outcomes.map(resultOf),
    findings,
    suppressed,
    catalog: run.tools && { tools: contractOf(run.tools) },
  };
}
