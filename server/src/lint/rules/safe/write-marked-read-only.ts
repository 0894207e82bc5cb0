import type { Change, Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { destructionIn, firmWriteEvidence } from '../../text/write-evidence.ts';

const annotations = { readOnlyHint: true };

export const writeMarkedReadOnly: Rule = {
  id: 'write-marked-read-only',
  code: 'AX3001',
  group: 'safe',
  severity: 'warning',
  summary: 'A tool that changes something is marked read-only.',
  rationale:
    'Hosts use `readOnlyHint` to decide whether to ask before a call, so a wrong hint lets a change through unconfirmed. The rule reads the verb that leads the name, the verb that opens the description and the values of an `action` parameter. Verbs used as nouns (`get_merge_request`) and tools that only compute a value are left alone.',
  citations: [],
  remedy: 'Set "readOnlyHint": false, or move the writing part into a tool of its own.',
  examples: {
    bad: [
      example('delete_label', 'Delete a label from every issue.', {}, { annotations }),
      example('profile', 'Work with profiles.', { action: { enum: ['get', 'set'] } }, { annotations }),
    ],
    good: [
      example('delete_label', 'Delete a label.', {}, { annotations: { readOnlyHint: false } }),
      example('get_merge_request', 'Get one merge request.', {}, { annotations }),
    ],
  },
  checkTool({ tool, report }) {
    const reason = tool.annotations.readOnlyHint === true && firmWriteEvidence(tool);
    if (!reason) return;
    const path = ['annotations', 'readOnlyHint'];
    const changes: Change[] = [{ op: 'set', path, value: false }];
    if (destructionIn(tool) && tool.annotations.destructiveHint !== true)
      changes.push({ op: 'set', path: ['annotations', 'destructiveHint'], value: true });
    report({
      path,
      message: `"${tool.name}" is marked read-only, but ${reason}. Hosts may run it without asking.`,
      fixes: [{ title: 'Mark the tool as one that writes', safety: 'review', changes }],
    });
  },
};
