import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { behaviourOf, countsOf } from '../compare/baseline/behaviour.ts';
import { changesBetween } from '../compare/baseline/changes.ts';
import { reasonsOf, unknownIds, updated } from '../compare/baseline/update.ts';
import { advice } from '../formats/advice.ts';
import type { Baseline, BaselineReport, BaselineScope } from '../formats/baseline.ts';
import { EXIT, InputError, type ExitCode } from '../formats/errors.ts';
import type { BaselineRequest, BaselineUpdateRequest, JobContext, JobResult } from '../formats/job.ts';
import { BASELINE_SUFFIX, FORMATS, SHARED_FOLDER } from '../formats/names.ts';
import { count, listOf } from '../formats/words.ts';
import { worstOf } from '../report/kind.ts';
import { baselineOfServer, labelOf, loadBaselines, type BaselineFile } from '../workspace/baselines.ts';
import { workspacePath } from '../workspace/files.ts';
import { keptText, whileLocked } from '../workspace/kept-file.ts';
import { fileNameFor } from '../workspace/last-catalog.ts';
import { writeText } from '../workspace/write.ts';
import { commandFor } from './baseline/command.ts';
import {
  lostCassettes,
  measuredParts,
  meet,
  observe,
  type Gap,
  type Met,
  type Observation,
} from './baseline/observe.ts';

type Result = JobResult<BaselineReport> & { report: BaselineReport };
type Parts = Partial<BaselineReport> & Pick<BaselineReport, 'status'>;

/** Accepts today's behaviour, faults and all, for a server that has no baseline. */
export async function initBaseline(
  request: BaselineRequest & { scope: BaselineScope },
  context: JobContext,
): Promise<Result> {
  const { root } = request;
  const scope = portable(root, request.scope);
  const met = await meet(request, context);
  if ('gap' in met) return { ...incomplete([met.gap], { server: met.declared }), error: met.error };
  const { server } = met;
  await refuseSecond(met);
  const observation = await observe(met, scope, context);
  const { gaps, notes } = observation;
  if (gaps.length > 0) return incomplete(gaps, { server: labelOf(server), notes });
  const baseline: Baseline = {
    format: FORMATS.baseline,
    server,
    scope,
    ...behaviourOf(observation),
    log: [],
  };
  return exclusively(root, async () => {
    await refuseSecond(met);
    const path = freePath(root, labelOf(server));
    await writeText(path, keptText(baseline));
    return result(EXIT.passed, {
      status: 'created',
      ...about({ file: workspacePath(root, path), baseline }),
      notes,
    });
  });
}

/** The gate: it passes only if everything was measured and no change needs a reason. */
export function diffBaseline(request: BaselineRequest, context: JobContext): Promise<Result> {
  return withObservation(request, context, async (_, kept, observation) =>
    compare(kept, observation, request),
  );
}

/** Writes today's behaviour if each change has its reason, and otherwise nothing. */
export async function updateBaseline(request: BaselineUpdateRequest, context: JobContext): Promise<Result> {
  const reasons = reasonsOf(request.acknowledged);
  return withObservation(request, context, (met, measuredFor, observation) =>
    exclusively(request.root, async () => {
      // Another update may have ended while this one measured.
      const kept = baselineOfServer(await loadBaselines(request.root), met.server) ?? measuredFor;
      const compared = compare(kept, observation, request);
      const { status, changes } = compared.report;
      if (status === 'incomplete') return compared;
      const refuse = (exitCode: ExitCode, error: string): Result => ({
        exitCode,
        error,
        report: { ...compared.report, passed: false },
      });
      const unknown = unknownIds(reasons, changes);
      if (unknown) return refuse(EXIT.badInput, unknown);
      const open = changes.flatMap(({ id, needs_reason }) => (needs_reason && !reasons.has(id) ? id : []));
      if (open.length > 0)
        return refuse(EXIT.failed, `Nothing was written: no reason was given for ${listOf(open, 8)}.`);

      if (changes.length + compared.report.reworded.length === 0) return compared;
      const date = new Date().toISOString().slice(0, 10);
      const given = new Map([...reasons].map(([id, reason]) => [id, context.redact(reason)]));
      const baseline = updated(kept.baseline, behaviourOf(observation), changes, given, date);
      await writeText(kept.path, keptText(baseline));
      const parts = { ...compared.report, ...about({ ...kept, baseline }), command: undefined };
      return result(EXIT.passed, { ...parts, status: 'updated' });
    }),
  );
}

async function withObservation(
  request: BaselineRequest,
  context: JobContext,
  work: (met: Met, kept: BaselineFile, observation: Observation) => Promise<Result>,
): Promise<Result> {
  const all = await loadBaselines(request.root);
  const missing = (server?: string): Result =>
    result(EXIT.failed, {
      status: 'baseline_missing',
      server,
      command: commandFor(['baseline', 'init'], request),
      notes: othersNote(all),
    });
  if (all.length === 0) return missing(request.server.server);
  const met = await meet(request, context);
  if ('gap' in met) return { ...incomplete([met.gap], { server: met.declared }), error: met.error };
  const kept = baselineOfServer(all, met.server);
  if (!kept) return missing(labelOf(met.server));
  const observation = await observe(met, kept.baseline.scope, context);
  // Whoever named no server may think that the gate covers them all.
  const { server, command, url } = request.server;
  if ((server ?? command ?? url) === undefined)
    observation.notes.push(...othersNote(all.filter((each) => each !== kept)));
  return work(met, kept, observation);
}

function othersNote(others: readonly BaselineFile[]): string[] {
  const names = others.map(({ baseline }) => `"${labelOf(baseline.server)}"`);
  if (names.length === 0) return [];
  return [
    `Not checked: ${count(names.length, 'baseline')} of another server (${listOf(names, 6)}). Choose a server ${advice({ terminal: 'with --server', editor: 'in the Servers view' })}.`,
  ];
}

function compare(kept: BaselineFile, observation: Observation, request: BaselineRequest): Result {
  const gaps = [...observation.gaps, ...lostCassettes(kept.baseline, observation)];
  const { changes, reworded } = changesBetween(
    ...measuredParts(kept.baseline, observation, gaps),
    observation,
  );
  const parts = { ...about(kept), changes, reworded, notes: observation.notes };
  if (gaps.length > 0) return incomplete(gaps, parts);
  const ids = changes.flatMap(({ id, needs_reason }) => (needs_reason ? id : []));
  const words = ['baseline', 'update', ...ids, ...(ids.length > 0 ? ['--reason', ''] : [])];
  const command = changes.length > 0 ? commandFor(words, request) : undefined;
  return ids.length > 0
    ? result(EXIT.failed, { ...parts, status: 'changed', command })
    : result(EXIT.passed, { ...parts, status: 'unchanged', command });
}

/** A retry may help only if nothing else is wrong. */
function incomplete(gaps: readonly Gap[], parts: Partial<BaselineReport>): Result {
  const unmeasured = gaps.map(({ subject, reason, message, exitCode }) => ({
    subject,
    reason,
    message,
    exit_code: exitCode,
  }));
  const exitCode = worstOf(gaps.map((gap) => gap.exitCode));
  return result(exitCode, { ...parts, status: 'incomplete', unmeasured });
}

function result(exitCode: ExitCode, parts: Parts): Result {
  const {
    status,
    server,
    file,
    counts,
    changes = [],
    unmeasured = [],
    reworded = [],
    notes = [],
    command,
  } = parts;
  const passed = exitCode === EXIT.passed;
  return {
    exitCode,
    report: {
      format: FORMATS.baselineDiff,
      passed,
      status,
      server,
      file,
      counts,
      changes,
      unmeasured,
      reworded,
      notes,
      command,
    },
  };
}

function about({ file, baseline }: Omit<BaselineFile, 'path'>): Partial<BaselineReport> {
  return { server: labelOf(baseline.server), file, counts: countsOf(baseline) };
}

async function refuseSecond({ request, server }: Met): Promise<void> {
  const kept = baselineOfServer(await loadBaselines(request.root), server);
  if (kept)
    throw new InputError(
      `${kept.file} is this server's baseline already. "mcp-assay baseline diff" lists what has changed, and "mcp-assay baseline update" accepts it.`,
    );
}

function portable(root: string, { cases, manifest, ...rest }: BaselineScope): BaselineScope {
  const relative = (path: string): string => workspacePath(root, resolve(root, path)) || '.';
  return { cases: cases && cases.map(relative), manifest: manifest && relative(manifest), ...rest };
}

/** Two names may be one in a file's name. */
function freePath(root: string, name: string): string {
  for (let number = 1; ; number++) {
    const stem = fileNameFor(name).toLowerCase() + (number > 1 ? `-${number}` : '');
    const path = join(root, SHARED_FOLDER, stem + BASELINE_SUFFIX);
    if (!existsSync(path)) return path;
  }
}

function exclusively<T>(root: string, work: () => Promise<T>): Promise<T> {
  return whileLocked(join(root, SHARED_FOLDER, '.baselines'), work);
}
