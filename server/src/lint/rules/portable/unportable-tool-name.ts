import type { Rule } from '../../rule.ts';
import { toolWith } from '../../schema/examples.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { isLegalName, renameFixes } from '../../schema/tool-names.ts';
import { shown } from '../../schema/wording.ts';

export const unportableToolName: Rule = {
  id: 'unportable-tool-name',
  code: 'AX2001',
  group: 'portable',
  severity: 'error',
  summary: 'A tool name is legal in MCP, but not at a model provider.',
  rationale:
    "Anthropic and OpenAI allow no dot in a name, and one such tool fails the whole request unless the host renames it. Gemini wants a letter or `_` first; hosts that put the server's name in front hide that, so it is a warning.",
  citations: [],
  remedy: 'Start the name with a letter, and use "_" or "-" between its words.',
  examples: {
    bad: ['issues.list', '2fa_status'].map((name) => toolWith({ name })),
    good: ['issues_list', 'list-issues'].map((name) => toolWith({ name })),
  },
  checkCatalog(context) {
    for (const tool of context.tools) {
      const { name } = tool;
      if (!/^[\d-]|\./.test(name) || !isLegalName(name)) continue;
      const dot =
        name.includes('.') &&
        effectsIn(context, {
          anthropic: 'refuses the request',
          openai: 'refuses the request',
        });
      const start = /^[\d.-]/.test(name) && effectsIn(context, { gemini: 'refuses the request' });
      if (!dot && !start) continue;
      const fault = dot ? `has a dot: ${dot}` : `does not start with a letter: ${start}`;
      context.report(
        {
          path: ['name'],
          severity: dot ? 'error' : 'warning',
          message: `The tool name ${shown(name)} ${fault}.`,
          fixes: renameFixes(tool, context.tools),
        },
        tool,
      );
    }
  },
};
