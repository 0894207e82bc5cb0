import { InputError } from '../../formats/errors.ts';
import type { GateReport, RunGate } from '../../formats/gate.ts';
import { FORMATS, RISKS, type Risk } from '../../formats/names.ts';
import { isLeftOutOnPurpose, isMeasured, isSevere } from '../../formats/run-reasons.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';
import { count } from '../../formats/words.ts';
import { caveatsOf, statusText, verdictOf } from '../../report/run-summary.ts';
import { callGates, trialName, type EfficiencyLimits } from './efficiency.ts';
import type { NamedRun } from './trials.ts';

const DAY_MS = 86_400_000;

/** A limit or an allowlist asks for its gate. With no gate asked for, it is `clean`. */
export interface RunGates extends EfficiencyLimits {
  clean?: boolean;
  allowSkipped?: boolean;
  efficiency?: boolean;
  coverage?: boolean;
  risk?: Risk[];
  allowRoute?: string[];
  exercised?: boolean;
  fresh?: boolean;
  /** In days. */
  maxAge?: number;
}

export function gateRun({ file, report }: NamedRun, asked: RunGates, now: number): GateReport {
  const { trials, environment } = report;
  if (trials.length === 0)
    throw new InputError(
      `${file} holds no trial, so no gate can pass on it. ${statusText(report) ?? ''}`.trim(),
    );
  const any = (...flags: unknown[]): boolean => flags.some((flag) => flag !== undefined && flag !== false);
  const efficiency = any(
    asked.efficiency,
    asked.maxAverageCalls,
    asked.maxOverhead,
    asked.maxExtraCalls,
    asked.allowCase,
  );
  const coverage = any(asked.coverage, asked.risk, asked.allowRoute, asked.exercised);
  const fresh = any(asked.fresh, asked.maxAge);
  const calls = efficiency ? callGates(report, asked) : undefined;
  // Beside `clean`, its list would be the same one again.
  const success = successGate('final_success', report, asked);
  const gates = [
    ...wholeRunGate(report),
    ...(asked.clean || !any(efficiency, coverage, fresh) ? [successGate('clean', report, asked)] : []),
    ...(calls ? [asked.clean ? { ...success, offenders: [] } : success, ...calls.gates] : []),
    ...(coverage ? [coverageGate(report, asked)] : []),
    ...(fresh ? [freshnessGate(report, asked.maxAge, now)] : []),
  ];
  const repaired = trials.filter((trial) => trial.repaired).length;
  return {
    format: FORMATS.gate,
    passed: gates.every(({ status }) => status === 'passed' || status === 'not-applicable'),
    run: { file, started_at: environment.started_at, trials: trials.length },
    gates,
    outliers: calls?.outliers,
    notes: [
      ...(repaired > 0
        ? [`${count(repaired, 'trial')} passed only after a repair; the run's report says where.`]
        : []),
      ...caveatsOf(report),
    ],
  };
}

function decided(gate: RunGate['gate'], message: string, offenders: RunGate['offenders']): RunGate {
  return { gate, status: offenders.length === 0 ? 'passed' : 'failed', message, offenders };
}

function undecided(gate: RunGate['gate'], message: string): RunGate {
  return { gate, status: 'undecided', message, offenders: [] };
}

function offence(trial: TrialReport): RunGate['offenders'][number] {
  return {
    where: trialName(trial),
    what: `${isSevere(trial) ? 'severe, ' : ''}${verdictOf(trial)}. ${trial.message ?? ''}`.trim(),
  };
}

/** Whatever was asked for: a part of a run says nothing of the rest. */
function wholeRunGate(report: RunReport): RunGate[] {
  const { shard } = report;
  const isPart = shard && shard.count > 1;
  const message = isPart
    ? `This is shard ${shard.index}/${shard.count}. Merge the shards first.`
    : statusText(report);
  return message === undefined ? [] : [{ gate: 'whole_run', status: 'failed', message, offenders: [] }];
}

function successGate(
  gate: 'clean' | 'final_success',
  { trials, findings }: RunReport,
  asked: RunGates,
): RunGate {
  const held = trials.filter((trial) => !(asked.allowSkipped && isLeftOutOnPurpose(trial)));
  if (held.length === 0) return undecided(gate, 'every trial was skipped');
  const bad = held
    .filter(({ outcome }) => outcome !== 'passed')
    .sort((a, b) => Number(isSevere(b)) - Number(isSevere(a)));
  const skipped =
    held.length < trials.length ? `, and ${trials.length - held.length} skipped on purpose` : '';
  // With a failed trial, these would say the same again.
  const errors =
    gate === 'clean' && bad.length === 0 ? findings.filter(({ severity }) => severity === 'error') : [];
  return decided(gate, `${held.length - bad.length} of ${count(held.length, 'trial')} passed${skipped}`, [
    ...bad.map(offence),
    ...errors.map(({ rule, message }) => ({ where: rule, what: message })),
  ]);
}

function coverageGate({ risky_routes: risky }: RunReport, asked: RunGates): RunGate {
  if (!risky)
    return undecided(
      'coverage',
      'the run did not know the routes. Give it a server or --tools-file, and a dynamic surface its "routes"',
    );
  const { risk: wanted = RISKS, allowRoute = [], exercised } = asked;
  const allowed = new Set(allowRoute);
  const offenders = [
    ...risky.uncovered
      .filter(({ risks }) => risks.some((risk) => wanted.includes(risk)))
      .map(({ route, risks }) => ({ where: route, what: `no case expects it (${risks.join(', ')})` })),
    ...(exercised ? risky.not_exercised : []).map((route) => ({
      where: route,
      what: 'a case expects it, but the server never answered it',
    })),
  ].filter(({ where }) => !allowed.has(where));
  const unlisted = risky.uncovered_total - risky.uncovered.length;
  // The list begins with the destructive routes and goes on to the mutating ones.
  const rankOf = (risk: Risk): number => Math.min(RISKS.indexOf(risk), 2);
  const mayHideOne =
    unlisted > 0 && wanted.some((risk) => rankOf(risk) >= rankOf(risky.uncovered.at(-1)!.risks[0]!));
  if (offenders.length === 0 && mayHideOne)
    return undecided('coverage', `the report does not list ${count(unlisted, 'further uncovered route')}`);
  const domains = risky.uncovered_by_domain.toSorted((a, b) => b.routes - a.routes).slice(0, 8);
  const where =
    domains.length > 1
      ? `; uncovered by domain: ${domains.map(({ domain, routes }) => `${domain} ${routes}`).join(', ')}`
      : '';
  return decided(
    'coverage',
    `of ${count(risky.high_risk, 'high-risk route')}, ${risky.declared} declared and ${risky.exercised} exercised${where}`,
    offenders,
  );
}

function freshnessGate(
  { trials, freshness, environment }: RunReport,
  maxAge: number | undefined,
  now: number,
): RunGate {
  if (!freshness)
    return undecided(
      'freshness',
      `it takes a replay to check the cassettes, and this run's mode was ${environment.mode}`,
    );
  const { oldest, catalog_checked, expired, max_age_days } = freshness;
  const days = oldest === undefined ? 0 : (now - Date.parse(oldest)) / DAY_MS;
  const offenders = [
    ...trials
      .filter(({ reason }) => reason === 'stale-cassette' || reason === 'missing-cassette')
      .map(offence),
    ...(maxAge === undefined ? expired : []).map((file) => ({
      where: file,
      what: `older than ${count(max_age_days!, 'day')}`,
    })),
    ...(days <= (maxAge ?? Infinity)
      ? []
      : [
          {
            where: 'the oldest cassette',
            what: `recorded at ${oldest}, more than ${count(maxAge!, 'day')} ago`,
          },
        ]),
  ];
  if (offenders.length > 0) return decided('freshness', 'record again with "run --mode live"', offenders);
  if (!trials.some(isMeasured)) return undecided('freshness', 'no cassette was played');
  if (!catalog_checked)
    return undecided('freshness', "the replay did not see today's catalog. Give it a server or --tools-file");
  return decided(
    'freshness',
    `no cassette is stale or missing${oldest ? `; the oldest is of ${oldest.slice(0, 10)}` : ''}`,
    [],
  );
}
