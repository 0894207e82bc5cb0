import { fold } from '../../../formats/suggest.ts';
import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { sharing } from '../../text/groups.ts';
import { meaningOf } from '../../text/likeness.ts';
import { wordsOf } from '../../text/words.ts';
import { perTool, type Tool } from '../../tool.ts';

const DEPRECATED =
  /(?:^|[.\n] ?)\W{0,6}(?:this tool is )?(?:deprecated|obsolete)\b[\])*]{0,2}[:.,;\s]|^(?:an )?alias (?:for|of) /iu;

/** The name with synonyms taken as one, and the parameters. A plural marks a tool that takes many. */
const jobOf = perTool((tool: Tool): string | undefined => {
  if (!tool.name) return undefined;
  const parameters = tool.parameters.map(({ key }) => fold(String(key))).sort();
  const words = wordsOf(tool.name).map((word) => (word.endsWith('s') ? word : (meaningOf(word)[0] ?? word)));
  return `${words.join(' ')}(${parameters.join()})`;
});

const withSibling = (name: string): Json => ({
  tools: [
    example('get_issue', 'Get one issue with its labels.'),
    example(name, 'Everything on record about it.'),
  ],
});

export const redundantTools: Rule = {
  id: 'redundant-tools',
  code: 'AX4007',
  group: 'usable',
  severity: 'info',
  summary: 'A tool seems to do the job of another, or is deprecated.',
  rationale:
    'Each extra tool costs tokens in every request and splits the choice. The rule reports names that are synonyms and take the same parameters, and tools that call themselves deprecated or an alias.',
  citations: [],
  remedy: 'List one tool for the job. A server can go on answering to an old name without listing it.',
  examples: { bad: [withSibling('fetch_issue')], good: [withSibling('get_issue_history')] },
  checkTool({ tool, report }) {
    if (!DEPRECATED.test(tool.description.slice(0, 400))) return;
    const message = `"${tool.name}" is deprecated or an alias, yet is still offered to the model in every request.`;
    report({ path: ['description'], message });
  },
  checkCatalog({ tools, report }) {
    for (const [first, ...rest] of sharing(tools, jobOf)) {
      for (const tool of rest.filter(({ name }) => name !== first?.name)) {
        const message = `"${tool.name}" and "${first?.name}" have names that mean the same, and the same parameters. A model may pick either.`;
        report({ path: ['name'], message }, tool);
      }
    }
  },
};
