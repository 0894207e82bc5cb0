import type { Finding } from '../../formats/finding.ts';
import { toPointer, type Json, type Path } from '../../formats/json.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { toFinding } from '../finding.ts';
import type { Problem } from '../rule.ts';
import { RECORD_RULES } from '../rules/files/index.ts';
import { readRecord } from './read.ts';
import type { Known, UserRecord } from './record.ts';
import { ShapeCheck } from './shape.ts';
import { wantedIn } from './wanted.ts';

export interface Reported {
  rule: RuleInfo;
  problem: Problem;
}

const WHOLE = { case: 'the case', suite: 'the suite', manifest: 'the manifest', config: 'the configuration' };

/** All that is wrong with one record, by paths from it. */
export function problemsOf(record: UserRecord, known: Known, rules = RECORD_RULES): Reported[] {
  const shape = new ShapeCheck(record.declared, record.value, WHOLE[record.kind]);
  const wanted = record.values.flatMap((values) => wantedIn(values, known.routes));
  const found: Reported[] = [];
  for (const rule of rules) {
    rule.check({ record, known, shape, wanted, report: (problem) => found.push({ rule, problem }) });
  }
  return found;
}

export function asFinding({ rule, problem }: Reported, base: Path = []): Finding {
  // Two faults of one rule are seldom one mistake, unless they read alike.
  return toFinding(rule, { cause: problem.message, ...problem }, toPointer(base));
}

/** Findings with pointers from the record, and no place. Levels and suppressions are `applyPolicy`'s job. */
export function checkRecord(
  kind: UserRecord['kind'],
  value: Json,
  known: Known,
  rules = RECORD_RULES,
): Finding[] {
  return problemsOf(readRecord(kind, value), known, rules).map((reported) => asFinding(reported));
}
