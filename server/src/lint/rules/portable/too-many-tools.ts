import type { Json } from '../../../formats/json.ts';
import { count } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { toolWith } from '../../schema/examples.ts';
import { effectsIn } from '../../schema/hosts.ts';

const catalogOf = (length: number): Json => ({
  tools: Array.from({ length }, (_, index) => toolWith({ name: `tool_${index + 1}` })),
});

export const tooManyTools: Rule = {
  id: 'too-many-tools',
  code: 'AX2011',
  group: 'portable',
  severity: 'warning',
  summary: 'A server lists more tools than a host sends in one request.',
  rationale:
    "VS Code sends at most 128 tools in a request, from all servers together. OpenAI's Chat Completions is reported to take 128, and Gemini takes 512. Users must then turn tools off by hand. Cursor's limit was reported as 80, which alone is advice.",
  citations: [],
  remedy: 'Merge related tools, or let users choose a set of tools when they start the server.',
  examples: { bad: [catalogOf(81), catalogOf(129)], good: [catalogOf(2)] },
  checkCatalog(context) {
    const { length } = context.tools;
    const firm = effectsIn(context, {
      vscode: length > 128 && 'sends at most 128',
      openai: length > 128 && 'is reported to take 128',
      gemini: length > 512 && 'takes 512',
    });
    const effects = firm || effectsIn(context, { cursor: length > 80 && 'is reported to send at most 80' });
    if (!effects) return;
    context.report({
      path: ['tools'],
      anchor: 'key',
      severity: firm ? 'warning' : 'info',
      message: `The server lists ${count(length, 'tool')}: ${effects}.`,
    });
  },
};
