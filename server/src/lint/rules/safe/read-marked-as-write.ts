import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { isPlainReader, markReadOnly } from '../../text/readers.ts';

export const readMarkedAsWrite: Rule = {
  id: 'read-marked-as-write',
  code: 'AX3003',
  group: 'safe',
  severity: 'warning',
  summary: 'A tool that only reads is marked as writing or destructive.',
  rationale:
    'Hosts ask for confirmation on every call, or hide the tool in a read-only mode, and users learn to click past the warnings that matter. This is common where annotations follow the HTTP method, as with a search sent by POST. Tools that can save to a file or run a statement are left alone.',
  citations: [],
  remedy: 'If the tool changes nothing, set "readOnlyHint": true.',
  examples: {
    bad: [
      example('search_issues', 'Search issues by title.', {}, { annotations: { destructiveHint: true } }),
    ],
    good: [
      example('search_issues', 'Search issues by title.', {}, { annotations: { readOnlyHint: true } }),
      example('delete_list', 'Delete a list.', {}, { annotations: { destructiveHint: true } }),
    ],
  },
  checkTool({ tool, report }) {
    const { readOnlyHint, destructiveHint } = tool.annotations;
    const isDestructive = destructiveHint === true;
    if (readOnlyHint === true || (readOnlyHint !== false && !isDestructive) || !isPlainReader(tool)) return;
    report({
      path: ['annotations', isDestructive ? 'destructiveHint' : 'readOnlyHint'],
      message: `"${tool.name}" seems only to read, but is marked as ${isDestructive ? 'destructive' : 'writing'}. Hosts will ask before every call.`,
      fixes: [markReadOnly(tool)],
    });
  },
};
