import { PortablePaths } from '../../agent/portable-paths.ts';
import { behaviourOf, trialId, type Observed } from '../../compare/baseline/behaviour.ts';
import { advice } from '../../formats/advice.ts';
import type { Baseline, BaselineScope, Behaviour, Unmeasured } from '../../formats/baseline.ts';
import type { Catalog } from '../../formats/catalog.ts';
import { EXIT, type ExitCode } from '../../formats/errors.ts';
import type { Finding } from '../../formats/finding.ts';
import type { BaselineRequest, JobContext } from '../../formats/job.ts';
import { LOCAL_FOLDER, SHARED_FOLDER } from '../../formats/names.ts';
import type { ProbeReport } from '../../formats/probe-report.ts';
import type { TrialReport } from '../../formats/run-report.ts';
import { count, listOf } from '../../formats/words.ts';
import { buildClaimsReport } from '../../judge/claims.ts';
import { CATALOG_RULES } from '../../lint/rules/index.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { contractOf } from '../../probe/contract.ts';
import { caseErrored, caseFailed } from '../../probe/manifest/rules.ts';
import { startFailed, startFailureFinding } from '../../probe/rules/start-failed.ts';
import { shareable } from '../../probe/shareable.ts';
import { withoutPayloads } from '../../report/shareable.ts';
import { loadCases } from '../../workspace/cases.ts';
import { LiveServer } from '../live-server.ts';
import { probe } from '../probe.ts';
import { measure } from '../run.ts';
import { requireConfirmedTarget } from '../vouch.ts';

export interface Gap extends Unmeasured {
  exitCode: ExitCode;
}

/** A server that has answered, and a request that reaches it again without asking or building. */
export interface Met {
  server: Baseline['server'];
  catalog: Catalog;
  request: BaselineRequest;
}

export interface Observation extends Observed {
  gaps: Gap[];
  notes: string[];
}

const SERVER = 'the server';
const REPLAY = 'the replay';
const LINT_RULES = new Set(CATALOG_RULES.map(({ id }) => id));
/** The probes' own verdicts say these. */
const SAID_ELSEWHERE = new Set([caseFailed.id, caseErrored.id, startFailed.id]);

/** Lists the server, whose name says which baseline is its. */
export function meet(
  request: BaselineRequest,
  context: JobContext,
): Promise<Met | { declared?: string; gap: Gap; error: string }> {
  return LiveServer.use(request, context, async (live) => {
    const { target } = live;
    await requireConfirmedTarget(target, context.host);
    try {
      const { connection, catalog } = await live.start();
      const resolved = { ...target, build: undefined, unconfirmed: false };
      return {
        server: context.redact({ declared: target.name, name: connection.summary.name }),
        // A default may name the workspace's folder, which is another in every clone.
        catalog: PortablePaths.ofWorkspace(request.root).hide(context.redact(catalog)),
        request: { ...request, server: { ...request.server, resolved } },
      };
    } catch (error) {
      if (!(error instanceof StartFailure)) throw error;
      // The report may go into a pull request, so the server's own words stay in the error.
      const { message } = withoutPayloads(startFailureFinding(error));
      const gap = { subject: SERVER, reason: startFailed.id, message, exitCode: error.exitCode };
      return { declared: target.name, gap, error: error.message };
    }
  });
}

/** Probes the server and replays the cassettes. No model is asked. */
export async function observe(
  { request, catalog }: Met,
  scope: BaselineScope,
  context: JobContext,
): Promise<Observation> {
  const { manifest } = scope;
  const replayed = await replay(request, scope, context);
  context.signal.throwIfAborted();
  const { report } = await probe(
    { ...request, ...(manifest === false ? { caseIds: [] } : { manifestFile: manifest }) },
    context,
  );
  context.signal.throwIfAborted();
  const probed = PortablePaths.ofWorkspace(request.root).hide(context.redact(shareable(report!)));
  return {
    ...replayed,
    contract: { ...catalog, tools: contractOf(catalog.tools) },
    probes: probed.cases,
    findings: probed.findings.filter(isHeld),
    gaps: [...probeGaps(probed), ...replayed.gaps],
  };
}

/** The battery's warnings turn on timing and data, and would fail a gate at random. */
function isHeld({ rule, severity }: Finding): boolean {
  return severity === 'error' ? !SAID_ELSEWHERE.has(rule) : severity === 'warning' && LINT_RULES.has(rule);
}

function probeGaps({ findings, cases }: ProbeReport): Gap[] {
  const exitCode = EXIT.unreachable;
  const failure = findings.find(({ rule }) => rule === startFailed.id);
  return [
    ...(failure ? [{ subject: SERVER, reason: failure.rule, message: failure.message, exitCode }] : []),
    ...cases.flatMap(({ id, errored, reason = '', message = '' }) =>
      errored ? { subject: id, reason, message, exitCode } : [],
    ),
  ];
}

async function replay(
  request: BaselineRequest,
  { cases: files = [], surface, execute }: BaselineScope,
  context: JobContext,
): Promise<Pick<Observation, 'claims' | 'trials' | 'gaps' | 'notes'>> {
  if (files === false || (await loadCases(request.root, files)).length === 0)
    return { claims: [], trials: [], gaps: [], notes: [] };
  const { report, traces, exitCode, error } = await measure(
    { ...request, files, surface, execute, mode: 'replay' },
    context,
  );
  const { trials, status, freshness } = report;
  const gaps = trials.flatMap(gapOf);
  if (error !== undefined) {
    context.emit({ type: 'note', text: error });
    gaps.push({ subject: REPLAY, reason: status, message: 'The cases could not be replayed.', exitCode });
  }
  const unrecorded = trials.flatMap(({ reason, case_id }) => (reason === 'missing-cassette' ? case_id : []));
  const local = trials.filter(({ cassette }) => cassette?.startsWith(`${LOCAL_FOLDER}/`)).length;
  const notes = [
    unrecorded.length > 0 &&
      `No cassette, so not evaluated: ${listOf(unrecorded, 4)}. ${advice({ terminal: '"mcp-assay run --mode live"', editor: 'A live run' })} records them.`,
    local > 0 &&
      `Only on this machine: ${count(local, 'cassette')} in ${LOCAL_FOLDER}/cassettes. The gate fails elsewhere until you have read them and moved them to ${SHARED_FOLDER}/cassettes.`,
    freshness?.catalog_checked === false &&
      "Some cases' catalog could not be listed, as it takes a variable or a set-up, so their cassettes were not held against it.",
  ].filter((note) => note !== false);
  return {
    claims: buildClaimsReport(trials.map((trial, index) => ({ trial, lines: traces[index]?.length }))).claims,
    trials,
    gaps,
    notes,
  };
}

function gapOf(trial: TrialReport): Gap[] {
  const { outcome, reason = outcome, message = '' } = trial;
  const gap = { subject: trialId(trial), reason, message };
  if (outcome === 'infrastructure')
    return [{ ...gap, message: 'The server could not be reached for it.', exitCode: EXIT.unreachable }];
  if (outcome === 'invalid') return [{ ...gap, exitCode: EXIT.badInput }];
  return reason === 'stale-cassette' ? [{ ...gap, exitCode: EXIT.failed }] : [];
}

/** A case that was never recorded can be accepted as such. One that has lost its cassettes cannot. */
export function lostCassettes({ claims }: Behaviour, { trials }: Observed): Gap[] {
  const judged = new Set(
    claims.flatMap(({ case_id, status }) => (status === 'not_evaluated' ? [] : case_id)),
  );
  return trials.flatMap(({ case_id, reason, message = '' }) =>
    reason === 'missing-cassette' && judged.has(case_id)
      ? { subject: case_id, reason, message, exitCode: EXIT.failed }
      : [],
  );
}

/** Both sides without what could not be measured, which would otherwise read as changed or mended. */
export function measuredParts(
  accepted: Behaviour,
  observed: Observed,
  gaps: readonly Gap[],
): [Behaviour, Behaviour] {
  const subjects = new Set(gaps.map(({ subject }) => subject));
  const [noProbes, noTrials] = [subjects.has(SERVER), subjects.has(REPLAY)];
  const errored = new Set(observed.probes.flatMap(({ id, errored }) => (errored ? id : [])));
  const measured = ({ claims, probes, findings, ...rest }: Behaviour): Behaviour => ({
    ...rest,
    claims: claims.filter(
      (claim) => !noTrials && !subjects.has(trialId(claim)) && !subjects.has(claim.case_id),
    ),
    probes: probes.filter(({ id }) => !noProbes && !errored.has(id)),
    findings: noProbes ? [] : findings,
  });
  return [measured(accepted), measured(behaviourOf(observed))];
}
