import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { isPlainReader, markReadOnly } from '../../text/readers.ts';
import { setValue } from '../../text/fixes.ts';
import { firmWriteEvidence } from '../../text/write-evidence.ts';

const marked = (destructiveHint: boolean): ReturnType<typeof example> =>
  example('cache', 'The build cache.', {}, { annotations: { readOnlyHint: true, destructiveHint } });

export const readOnlyAndDestructive: Rule = {
  id: 'read-only-and-destructive',
  code: 'AX3004',
  group: 'safe',
  severity: 'warning',
  summary: 'A tool is marked both read-only and destructive.',
  rationale:
    'One of the two hints is wrong, and hosts differ in which they believe. On a tool that plainly only reads this is advice, as some libraries fill in `"destructiveHint": true` by default.',
  citations: [],
  remedy: 'Keep the hint that is true, and set the other to false.',
  examples: { bad: [marked(true)], good: [marked(false)] },
  checkTool({ tool, report }) {
    const { readOnlyHint, destructiveHint } = tool.annotations;
    // With firm evidence, write-marked-read-only says which hint is wrong.
    if (readOnlyHint !== true || destructiveHint !== true || firmWriteEvidence(tool)) return;
    const path = ['annotations', 'readOnlyHint'];
    const reads = isPlainReader(tool);
    report({
      path: reads ? ['annotations', 'destructiveHint'] : path,
      message: `"${tool.name}" is marked both read-only and destructive, so hosts may treat it as either.`,
      severity: reads ? 'info' : undefined,
      fixes: [
        markReadOnly(tool),
        ...(reads ? [] : [setValue('Mark the tool as one that writes', path, false)]),
      ],
    });
  },
};
