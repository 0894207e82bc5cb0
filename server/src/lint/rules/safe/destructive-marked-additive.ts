import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { setValue } from '../../text/fixes.ts';
import { destructionIn } from '../../text/write-evidence.ts';

const annotations = { readOnlyHint: false, destructiveHint: false };

export const destructiveMarkedAdditive: Rule = {
  id: 'destructive-marked-additive',
  code: 'AX3002',
  group: 'safe',
  severity: 'warning',
  summary: 'A tool that deletes or overwrites is marked as not destructive.',
  rationale:
    '`"destructiveHint": false` promises that a tool only adds. Hosts may then skip the confirmation that guards against lost data. Plain updates are left alone, and so is a removal that the description calls reversible.',
  citations: [],
  remedy: 'Set "destructiveHint": true.',
  examples: {
    bad: [example('set_labels', 'Replace all labels of an issue.', {}, { annotations })],
    good: [example('add_label', 'Add one label to an issue.', {}, { annotations })],
  },
  checkTool({ tool, report }) {
    const { readOnlyHint, destructiveHint } = tool.annotations;
    const reason = readOnlyHint !== true && destructiveHint === false && destructionIn(tool);
    if (!reason) return;
    const path = ['annotations', 'destructiveHint'];
    report({
      path,
      message: `"${tool.name}" is marked as only adding, but ${reason}. Hosts may not warn before data is lost.`,
      // What is removed is often only a link, such as a label or an assignee, that can be put back.
      severity: /"remove[^"]*"$/i.test(reason) ? 'info' : undefined,
      fixes: [setValue('Mark the tool destructive', path, true)],
    });
  },
};
