import { resolve } from 'node:path';
import { refuseIneffective } from '../agent/conditions.ts';
import type { Models } from '../agent/model.ts';
import { EXIT, type ExitCode } from '../formats/errors.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import type { RunReport } from '../formats/run-report.ts';
import type { TrialEvent } from '../formats/trial.ts';
import { buildRunReport, type RunParts } from '../judge/run-report.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { runExitCode } from '../report/run-verdict.ts';
import { loadConfig } from '../workspace/config.ts';
import { findCandidates } from '../workspace/discovery/find.ts';
import { LiveServer } from './live-server.ts';
import { failure } from './run-job.ts';
import { askModels, dryRun } from './run/ask.ts';
import { keepRun, OutFile } from './run/output.ts';
import { execute, replay } from './run/replay.ts';
import { reportOf } from './run/report.ts';
import { namesServer, settle, type RunRequest, type RunSettings } from './run/request.ts';
import { selectCases } from './run/selection.ts';
import { Run, type RunInputs } from './run/state.ts';
import { readSurface } from './run/surface.ts';
import { readCatalogText } from './run/survey.ts';
import { guardRemoteUrl, requireConfirmedTarget } from './vouch.ts';

export interface Measured extends JobResult<RunReport> {
  report: RunReport;
  /** For each of the report's trials, its events. A trial that was left out has none. */
  traces: TrialEvent[][];
}

/** The job: runs the cases, and keeps the report in the local folder and in `out`. */
export async function runCases(request: RunRequest, context: JobContext): Promise<JobResult<RunReport>> {
  const parts: RunParts = { mode: request.mode ?? 'replay', startedAt: new Date().toISOString() };
  const out = request.out === undefined ? undefined : new OutFile(request, request.out);
  await out?.begin(buildRunReport({ ...parts, status: 'running' }));
  const { exitCode, error, report } = await measure(request, context).catch(async (cause: unknown) => {
    const message = context.signal.aborted ? 'The run was cancelled.' : failure(cause).error;
    await out?.end(context.redact(buildRunReport({ ...parts, status: 'failed', message })));
    throw cause;
  });
  if (!request.adHoc && !request.estimateOnly) await keepRun(request.root, report, context);
  await out?.end(report);
  return { exitCode, error, report };
}

/**
 * Runs cases in one of the four modes, and keeps no report. A run that has planned its trials has one,
 * however it ends; faulty input is thrown.
 */
export async function measure(request: RunRequest, context: JobContext): Promise<Measured> {
  const startedAt = new Date().toISOString();
  const inputs = await readInputs(request, context);
  const on = async (server?: LiveServer): Promise<Measured> => {
    const run = new Run(inputs, server, context);
    const { report, ...ended } = await performAndReport(run, { mode: inputs.settings.mode, startedAt });
    const traces = [...run.results.values()].flatMap((each) => (each.report ? [each.events ?? []] : []));
    return { ...ended, report: context.redact(report), traces };
  };
  return (await usesServer(inputs.settings)) ? LiveServer.use(request, context, on) : on();
}

export async function readInputs(request: RunRequest, context: JobContext): Promise<RunInputs> {
  const { root } = request;
  const config = await loadConfig(root, request.configFile);
  const settings = settle(request, config);
  const cases = await selectCases(settings, config, context);
  const surface = await readSurface(settings, config);
  const toolsFile =
    settings.toolsFile === undefined
      ? undefined
      : await readCatalogText(root, resolve(root, settings.toolsFile));
  return { settings, config, cases, ...surface, toolsFile };
}

/** A plain replay can do without one, so it neither guesses a server nor asks for one. */
export async function usesServer(settings: RunSettings): Promise<boolean> {
  if (settings.toolsFile !== undefined) return false;
  if (settings.mode !== 'replay' || settings.execute || namesServer(settings)) return true;
  const { servers } = await findCandidates(settings.root, settings.configFile);
  return servers.length === 1 || servers.some(({ own, declaration }) => own || declaration?.isConfigured);
}

async function performAndReport(run: Run, parts: RunParts): Promise<Omit<Measured, 'traces'>> {
  const { signal } = run.context;
  let stopped: { exitCode: ExitCode; error?: string } | undefined;
  try {
    await perform(run);
  } catch (error) {
    if (error instanceof StartFailure) {
      run.earlyFailure = error;
      stopped = { exitCode: error.exitCode, error: error.message };
    } else if (run.results.size > 0) stopped = failure(error);
    else throw error;
  } finally {
    await run.stages.closeAll();
  }
  if (signal.aborted) {
    const report = await reportOf(run, { ...parts, status: 'incomplete', message: 'The run was cancelled.' });
    return { exitCode: EXIT.cancelled, error: 'Cancelled.', report };
  }
  const report = await reportOf(run, {
    ...parts,
    ...(stopped && { status: 'failed', message: stopped.error }),
  });
  if (stopped) return { ...stopped, report };
  return { exitCode: runExitCode(report), report };
}

async function perform(run: Run): Promise<void> {
  const { mode, execute: executes } = run.settings;
  const models = await makeReady(run);
  if (mode === 'dry') await dryRun(run);
  else if (mode === 'replay') await (executes ? execute(run) : replay(run));
  else await askModels(run, models);
}

/** Asks what the user must agree to, opens the models and builds the server. */
export async function makeReady(run: Run): Promise<Models | undefined> {
  const { settings, server, context } = run;
  const { mode, callsServer } = settings;
  if (server) {
    const { target } = server;
    // A replay only lists the catalog, wherever the trials were recorded.
    if (mode !== 'replay' || callsServer)
      for (const { conditions } of run.cases) refuseIneffective(conditions, target.launch);
    if (callsServer) {
      await guardRemoteUrl(target, settings.allowRemoteHttp, context.host, "It is sent the cases' calls.");
      await requireConfirmedTarget(target, context.host, 'the tools');
    }
  }
  const models = await modelsFor(run);
  await server?.build();
  await server?.noteStaleBuild();
  return models;
}

async function modelsFor({ settings, config, cases, context }: Run): Promise<Models | undefined> {
  const asksModel = settings.mode === 'live' || settings.mode === 'schema';
  if (!asksModel || cases.every((selected) => selected.case.fixed_calls)) return undefined;
  const { openModels } = await import('../agent/models.ts');
  return openModels(settings.models ?? [], { ...settings, config }, context);
}
