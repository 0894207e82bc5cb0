import type { ToolUse } from '../../formats/import-report.ts';
import type { ExampleKind, Severity } from '../../formats/names.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { count, figure } from '../../formats/words.ts';
import type { ToolTally } from '../tally.ts';

/** Fewer may be chance. */
const LEAST_TIMES = 3;

export interface UseRule extends RuleInfo {
  /** Its findings stand on the description, or else on the tool. */
  isAboutDescription?: boolean;
  /** The kind of trace that shows it. */
  example: ExampleKind;
  judge(use: ToolUse, tally: ToolTally): { message: string; severity?: Severity } | undefined;
}

export function isOften(times: number, among: number, share: number): boolean {
  return times >= LEAST_TIMES && times >= among * share;
}

/** "3 of 12 calls". */
export function timesOf(times: number, among: number, noun: string): string {
  return `${figure(times)} of ${count(among, noun)}`;
}
