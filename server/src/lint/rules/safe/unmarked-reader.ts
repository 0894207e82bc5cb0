import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { isPlainReader, markReadOnly } from '../../text/readers.ts';
import { verbsOf } from '../../text/verbs.ts';

const REVISION_WITHOUT_ANNOTATIONS = '2024-11-05';

export const unmarkedReader: Rule = {
  id: 'unmarked-reader',
  code: 'AX3005',
  group: 'safe',
  severity: 'info',
  summary: 'A tool that only reads does not say so.',
  rationale:
    'With no hints, MCP counts a tool as one that writes and may destroy. Hosts then ask before each call, and MCP Assay does not probe it.',
  citations: [],
  remedy: 'If the tool changes nothing, add "annotations": { "readOnlyHint": true }.',
  remedyIn: {
    zod: 'If the tool changes nothing, give registerTool `annotations: { readOnlyHint: true }`.',
    pydantic:
      'If the tool changes nothing, give the decorator `annotations=ToolAnnotations(readOnlyHint=True)`.',
    go: 'If the tool changes nothing, set `Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}`.',
  },
  examples: {
    bad: [
      example('list_labels', 'List the labels in use.'),
      example('current_time', 'Get the current time.'),
    ],
    good: [example('list_labels', 'List the labels in use.', {}, { annotations: { readOnlyHint: true } })],
  },
  checkTool({ tool, report, protocol, summariesOnly }) {
    const { readOnlyHint, destructiveHint } = tool.annotations;
    if (summariesOnly || protocol === REVISION_WITHOUT_ANNOTATIONS) return;
    if (readOnlyHint !== undefined || destructiveHint === true) return;
    // For mere advice, the description's verb will do where the name has none: current_time.
    const { named, described } = verbsOf(tool);
    if (!isPlainReader(tool, named ?? described)) return;
    report({
      path: ['name'],
      message: `"${tool.name}" seems only to read but is not marked read-only, so hosts ask before every call.`,
      fixes: [markReadOnly(tool)],
    });
  },
};
