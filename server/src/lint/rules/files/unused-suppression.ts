import type { Suppression } from '../../../formats/config.ts';
import type { RuleInfo } from '../../../formats/rule.ts';
import type { Problem } from '../../rule.ts';
import { remove, review } from '../../schema/fixes.ts';
import { shown } from '../../schema/wording.ts';

export const unusedSuppression: RuleInfo = {
  id: 'unused-suppression',
  code: 'AX6014',
  group: 'files',
  severity: 'warning',
  summary: 'A suppression in mcp-assay.json suppresses nothing.',
  rationale:
    'Left in place, it would hide the fault if that came back. It is reported only where its rule ran on its tool, and no other catalog of the workspace needs it. The rules of live probes are left out, since what they find depends on the calls that were made.',
  citations: [],
  remedy: 'Remove it.',
};

/** `scope` names what was linted. */
export function unusedProblem({ rule, tool }: Suppression, index: number, scope: string): Problem {
  const path = ['suppressions', index];
  return {
    path: [...path, 'rule'],
    message: `The suppression of ${shown(rule)}${tool === undefined ? '' : ` on ${shown(tool)}`} matches no finding in ${scope}.`,
    fixes: [review('Remove the suppression', remove(path))],
  };
}
