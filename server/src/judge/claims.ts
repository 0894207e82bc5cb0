import type { Check, Claim, ClaimsReport, ClaimStatus } from '../formats/claims.ts';
import { sortedBy } from '../formats/lists.ts';
import { FORMATS } from '../formats/names.ts';
import type { TrialReport } from '../formats/run-report.ts';
import { READ_FROM_PROSE } from './checks/answer.ts';

/** The trial's own outcome is a claim too, and the only one of a trial that never ran. */
function checksOf({ outcome, message, checks = [] }: TrialReport): Check[] {
  const status = outcome === 'passed' ? 'holds' : outcome === 'failed' ? 'fails' : 'not_evaluated';
  return [{ check: 'passes', assertion: 'The trial passes.', status, detail: message }, ...checks];
}

export interface JudgedCassette {
  trial: TrialReport;
  /** How many lines the cassette has; a claim that nothing happened rests on them all. */
  lines?: number;
  /** Tells apart the cassettes of one case, model and repeat. */
  surface?: string;
}

export function claimId(
  { case_id, check, model, repeat }: Pick<Claim, 'case_id' | 'check' | 'model' | 'repeat'>,
  surface?: string,
): string {
  return `${case_id}/${check}@${model}${surface === undefined ? '' : `+${surface}`}#${repeat}`;
}

function claimsOf({ trial, lines, surface }: JudgedCassette): Claim[] {
  const { case_id, model, repeat, cassette } = trial;
  const checks = checksOf(trial);
  const isRead = ({ check }: Check): boolean => READ_FROM_PROSE.has(check);
  const deciding =
    trial.checks?.filter(({ status }) => trial.outcome !== 'failed' || status === 'fails') ?? [];
  // One comparison of values is enough to fail a trial; passing takes every check.
  const outcomeIsRead =
    trial.outcome === 'failed'
      ? deciding.every(isRead)
      : deciding.some((each) => each.check === 'clarification');
  return checks.map((each, index) => {
    const { check, assertion, status, detail } = each;
    const [start_line, end_line] = each.lines ?? [1, lines];
    return {
      id: claimId({ case_id, check, model, repeat }, surface),
      case_id,
      model,
      repeat,
      check,
      assertion,
      status,
      detail,
      source: 'trace',
      oracle_backed: !(index === 0 ? outcomeIsRead : isRead(each)),
      evidence_pointer:
        cassette === undefined || end_line === undefined
          ? undefined
          : { file: cassette, start_line, end_line },
    };
  });
}

/** In the order of their ids' code units, which no locale or file system changes. */
export function buildClaimsReport(judged: readonly JudgedCassette[]): ClaimsReport {
  const claims = sortedBy(judged.flatMap(claimsOf), ({ id }) => id);
  const countOf = (status: ClaimStatus): number => claims.filter((claim) => claim.status === status).length;
  return {
    format: FORMATS.claims,
    passed: judged.length > 0 && judged.every(({ trial }) => trial.outcome === 'passed'),
    counts: { holds: countOf('holds'), fails: countOf('fails'), not_evaluated: countOf('not_evaluated') },
    claims,
  };
}
