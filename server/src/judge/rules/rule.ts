import type { RuleInfo } from '../../formats/rule.ts';
import type { Blame } from '../../formats/run-report.ts';

export interface TriageRule extends RuleInfo {
  /** The part of the tool that its findings stand on. For a handler, that is the tool itself. */
  place: 'description' | 'parameter' | 'schema' | 'handler';
  /** What happened, with no full stop. */
  says(blame: Blame): string;
}
