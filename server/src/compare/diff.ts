import {
  VERDICTS,
  type CaseChange,
  type DiffReport,
  type FindingChange,
  type Gate,
  type Verdict,
} from '../formats/diff.ts';
import { InputError } from '../formats/errors.ts';
import type { Finding } from '../formats/finding.ts';
import { FORMATS } from '../formats/names.ts';
import type { CaseResult, ProbeReport } from '../formats/probe-report.ts';
import type { RunReport } from '../formats/run-report.ts';
import { count } from '../formats/words.ts';
import { diffContracts, paired, type Contract } from './contract.ts';
import { runDifferences } from './runs/diff.ts';

export interface DiffGates {
  failOnRegression?: boolean;
  failOnChange?: boolean;
  failOnRemoval?: boolean;
  failOnBreaking?: boolean;
  maxReadinessDrop?: number;
  excludeLatency?: boolean;
}

/** A catalog, a run, or a probe report with the catalog that it holds. */
export interface Compared {
  contract?: Contract;
  probe?: ProbeReport;
  run?: RunReport;
}

type Differences = Omit<DiffReport, 'format' | 'passed' | 'gates'>;

export function diffOf(before: Compared, after: Compared, asked: DiffGates): DiffReport {
  const differences: Differences = {
    ...(before.probe && after.probe && probeDifferences(before.probe, after.probe, asked)),
    ...(before.run && after.run && runDifferences(before.run, after.run)),
    catalog: before.contract && after.contract && diffContracts(before.contract, after.contract),
  };
  const { cases } = differences;
  const amounts = VERDICTS.map((each) => [each, cases?.filter(({ verdict }) => verdict === each).length]);
  differences.summary = cases && (Object.fromEntries(amounts) as Record<Verdict, number>);
  const gates = gatesOf(differences, asked);
  return { format: FORMATS.diff, passed: gates.every(({ passed }) => passed), gates, ...differences };
}

function probeDifferences(before: ProbeReport, after: ProbeReport, asked: DiffGates): Differences {
  const cases = paired(before.cases, after.cases, ({ id, probe }) => `${probe} ${id}`).map(
    ([, was, is]): CaseChange => ({
      id: (is ?? was)!.id,
      probe: (is ?? was)!.probe,
      verdict: verdictOf(was, is),
      passed: is?.passed,
      baseline_reason: was?.reason,
      current_reason: is?.reason,
    }),
  );
  const hasFindings = before.converted_from === undefined && after.converted_from === undefined;
  return {
    cases,
    findings: hasFindings ? findingChanges(before.findings, after) : undefined,
    readiness: readinessOf(before, after, asked.excludeLatency ?? false),
  };
}

function verdictOf(was: CaseResult | undefined, is: CaseResult | undefined): Verdict {
  if (!is) return 'removed';
  if (is.errored) return 'errored';
  if (!was) return 'added';
  if (was.passed !== is.passed) return is.passed ? 'fixed' : 'regressed';
  return was.reason === is.reason ? 'unchanged' : 'changed';
}

/** A finding is the same one when tools are reordered or its message is reworded. */
function identityOf({ rule, tool = '', pointer = '', cause = '' }: Finding): string {
  return JSON.stringify([rule, tool, pointer.replace(/^\/tools\/\d+/, '') || cause]);
}

function findingChanges(before: Finding[], after: ProbeReport): FindingChange[] {
  return paired(before, after.findings, identityOf).flatMap(([, was, is]) => {
    // A run that was cut short did not look for it.
    if ((was && is) || (!is && after.incomplete !== undefined)) return [];
    const { rule, severity, tool, message } = (is ?? was)!;
    return { verdict: is ? 'added' : 'fixed', rule, severity, tool, message };
  });
}

function readinessOf(
  before: ProbeReport,
  after: ProbeReport,
  exclude_latency: boolean,
): DiffReport['readiness'] {
  const [was, is] = [before.readiness, after.readiness];
  if (!was && !is) return undefined;
  const [baseline, current] = [was, is].map((each) =>
    exclude_latency ? each?.score_without_latency : each?.score,
  );
  const differs =
    baseline === undefined || current === undefined
      ? `the ${baseline === undefined ? 'old' : 'new'} report has no readiness${exclude_latency ? ' without latency' : ''}`
      : was?.standard === is?.standard
        ? undefined
        : `the standards differ: ${was?.standard} and ${is?.standard}`;
  return { comparable: differs === undefined, differs, baseline, current, exclude_latency };
}

function gatesOf(
  { summary, cases = [], findings = [], readiness, catalog, runs }: Differences,
  asked: DiffGates,
): Gate[] {
  const gates: Gate[] = [];
  const counting = (gate: string, amount: number, noun: string): unknown =>
    gates.push({ gate, passed: amount === 0, message: count(amount, noun) });
  const tally = (gate: string): Record<Verdict, number> => {
    if (summary) return summary;
    if (runs) throw new InputError(`The runs are not comparable: ${runs.differs}.`);
    throw new InputError(
      `--${gate} compares two probe reports or two runs. For catalogs, use --fail-on-breaking.`,
    );
  };
  if (asked.failOnRegression) {
    const newErrors = findings.filter(({ verdict, severity }) => verdict === 'added' && severity === 'error');
    const newlyFailing = cases.filter(({ verdict, passed }) => verdict === 'added' && !passed);
    counting(
      'fail-on-regression',
      tally('fail-on-regression').regressed + newErrors.length + newlyFailing.length,
      'regression',
    );
  }
  if (asked.failOnChange) counting('fail-on-change', tally('fail-on-change').changed, 'changed failure');
  if (asked.failOnRemoval) counting('fail-on-removal', tally('fail-on-removal').removed, 'removed case');
  if (asked.failOnBreaking) {
    if (runs)
      throw new InputError('--fail-on-breaking compares catalogs or probe reports. A run holds no catalog.');
    if (!catalog)
      throw new InputError('--fail-on-breaking needs a catalog on both sides, and one report holds none.');
    counting(
      'fail-on-breaking',
      catalog.changes.filter(({ severity }) => severity === 'breaking').length,
      'breaking change',
    );
  }
  if (asked.maxReadinessDrop !== undefined) {
    if (!readiness?.comparable)
      throw new InputError(
        `Readiness is not comparable: ${readiness?.differs ?? 'it takes two probe reports that measured it'}.`,
      );
    const { baseline = 0, current = 0 } = readiness;
    gates.push({
      gate: 'max-readiness-drop',
      passed: baseline - current <= asked.maxReadinessDrop,
      message: `readiness ${baseline} → ${current}, and it may drop by ${asked.maxReadinessDrop}`,
    });
  }
  return gates;
}
