import { count, listOf } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { toolWith } from '../../schema/examples.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { SOURCES } from '../../schema/sources.ts';
import { isLegalName, renameFixes } from '../../schema/tool-names.ts';
import { shown } from '../../schema/wording.ts';

export const invalidToolName: Rule = {
  id: 'invalid-tool-name',
  code: 'AX1003',
  group: 'valid',
  severity: 'error',
  summary: 'A tool name has characters that MCP does not allow, or more than 128 of them.',
  rationale:
    'MCP says that a name should be 1 to 128 ASCII letters, digits, `_`, `-` and `.`. Model providers enforce it: one other name fails every request that carries the tool list. If `hosts` names none of them, this is a warning.',
  citations: [SOURCES.specTools],
  remedy: 'Use letters, digits, "_" and "-" only. Put the wording for people in "title".',
  examples: {
    bad: ['List Issues', 'issues/list', 'créer_ticket'].map((name) => toolWith({ name })),
    good: ['list_issues', 'issues.list'].map((name) => toolWith({ name })),
  },
  checkCatalog(context) {
    for (const tool of context.tools) {
      const { name } = tool;
      if (name === '' || isLegalName(name)) continue;
      const illegal = [...new Set(name.match(/[^\w.-]/gu))];
      const fault = illegal.length > 0 ? listOf(illegal.map(inWords), 4) : count(name.length, 'character');
      const effects = effectsIn(context, {
        anthropic: 'refuses the request',
        openai: 'refuses the request',
        gemini: illegal.join() !== ':' && 'refuses the request',
      });
      const outside = `The tool name ${shown(name)} has ${fault}, outside what MCP allows`;
      context.report(
        {
          path: ['name'],
          severity: effects ? 'error' : 'warning',
          message: effects ? `${outside}: ${effects}.` : `${outside}.`,
          fixes: renameFixes(tool, context.tools),
        },
        tool,
      );
    }
  },
};

function inWords(character: string): string {
  if (character === ' ') return 'a space';
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return /[\p{C}\p{Z}\p{M}]/u.test(character) ? `U+${code}` : shown(character);
}
