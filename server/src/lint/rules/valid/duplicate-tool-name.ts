import type { Rule } from '../../rule.ts';
import { repeats } from '../../schema/entries.ts';
import { toolWith } from '../../schema/examples.ts';
import { remove, review } from '../../schema/fixes.ts';
import { isSameValue } from '../../schema/misfit.ts';
import { SOURCES } from '../../schema/sources.ts';
import { renameFixes } from '../../schema/tool-names.ts';
import { shown } from '../../schema/wording.ts';

export const duplicateToolName: Rule = {
  id: 'duplicate-tool-name',
  code: 'AX1004',
  group: 'valid',
  severity: 'error',
  summary: 'Two tools have the same name.',
  rationale:
    'A call names its tool, so only one of the two can ever run, and the Anthropic API refuses a request that lists both. Names are case-sensitive: two that differ in case are left alone.',
  citations: [SOURCES.specTools],
  remedy: 'Rename one of the tools, or remove it.',
  examples: {
    bad: [
      { tools: [toolWith({}), toolWith({ title: 'List archived labels' })] },
      { tools: [toolWith({}), toolWith({})] },
    ],
    good: [{ tools: [toolWith({}), toolWith({ name: 'list_archived_labels' })] }],
  },
  checkCatalog({ catalog, tools, report }) {
    for (const { index, first } of repeats(catalog.tools, 'name')) {
      const tool = tools[index];
      if (!tool) continue;
      const isCopy = isSameValue(tool.raw, catalog.tools[first]);
      const removal = review(isCopy ? 'Remove this copy' : 'Remove this tool', remove([]));
      report(
        {
          path: ['name'],
          message: `${shown(tool.name)} is also the name of tool ${first + 1} in the list. Only one of the two can be called, and hosts may refuse both.`,
          fixes: isCopy ? [removal] : [...renameFixes(tool, tools), removal],
        },
        tool,
      );
    }
  },
};
