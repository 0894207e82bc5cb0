import type { Rule } from '../../rule.ts';
import { shapeProblems, TOOL, TOOL_SUMMARY } from '../../schema/entries.ts';
import { toolWith } from '../../schema/examples.ts';
import { review, set } from '../../schema/fixes.ts';
import { SOURCES } from '../../schema/sources.ts';

const NO_PARAMETERS = review(
  'Declare that the tool takes no parameters',
  set(['inputSchema'], { type: 'object', properties: {} }),
);

export const invalidToolEntry: Rule = {
  id: 'invalid-tool-entry',
  code: 'AX1002',
  group: 'valid',
  severity: 'error',
  summary: 'A tool lacks a field that MCP requires, or a field has the wrong type.',
  rationale:
    'A tool needs a `name` and an `inputSchema`, even if it takes nothing. `title`, `description`, `annotations`, `icons`, `execution` and `_meta` are optional, but have fixed types, and none may be `null`. Clients check the list as a whole, so one such entry loses every tool.\n\nThe tools of an MCPB manifest need only a name.',
  citations: [SOURCES.specTools],
  remedy: 'Give the field a value of the type that MCP requires. Leave out an optional field that has none.',
  remedyIn: {
    pydantic: 'Dump the tool with model_dump(by_alias=True, exclude_none=True).',
    go: 'Tag optional fields with omitempty, and give required ones a value.',
  },
  examples: {
    bad: [
      toolWith({ annotations: { readOnlyHint: 'true' } }),
      { name: 'list_labels' },
      { name: 'list_labels', input_schema: { type: 'object', properties: {} } },
      toolWith({ inputSchema: '{"type": "object", "properties": {}}' }),
      toolWith({ inputSchema: [] }),
      toolWith({ title: null }),
      toolWith({ name: '' }),
      toolWith({ execution: { taskSupport: 'Optional' } }),
      toolWith({ icons: [{ src: 'icon.png' }] }),
      'list_labels',
    ],
    good: [
      toolWith({ annotations: { readOnlyHint: true } }),
      toolWith({ icons: [{ src: 'https://example.com/icon.png', sizes: ['48x48'] }], _meta: {} }),
    ],
  },
  checkTool({ tool, summariesOnly, report }) {
    for (const problem of shapeProblems(tool.raw, summariesOnly ? TOOL_SUMMARY : TOOL, 'tool')) {
      if (problem.cause === 'inputSchema' && !problem.fixes?.length) problem.fixes = [NO_PARAMETERS];
      report({ ...problem, explains: { path: problem.path } });
    }
  },
};
