import { member, type Json, type Path } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { PROMPT, repeats, shapeProblems } from '../../schema/entries.ts';
import { shown } from '../../schema/wording.ts';

const prompts = (...entries: Json[]): Json => ({ tools: [], prompts: entries });

export const invalidPrompt: Rule = {
  id: 'invalid-prompt',
  code: 'AX1023',
  group: 'valid',
  severity: 'error',
  summary: 'A prompt is not as MCP requires.',
  rationale:
    'A prompt needs a `name`. Its `arguments` are an array of objects that each have a `name`, not a JSON Schema. Clients check the list as a whole. Two prompts, or two arguments of one prompt, with the same name are a warning: only one of them can be used.',
  citations: [],
  remedy: 'Give each prompt and argument a name of its own, and each field the type that MCP requires.',
  examples: {
    bad: [
      prompts({
        name: 'triage',
        arguments: [{ name: 'id', description: 'The issue to sort.', required: 'true' }],
      }),
      prompts({ name: 'triage', arguments: { id: { type: 'string' } } }),
      prompts({ name: 'triage' }, { name: 'triage' }),
      prompts({ name: 'triage', arguments: [{ name: 'id' }, { name: 'id' }] }),
    ],
    good: [
      prompts({
        name: 'triage',
        arguments: [{ name: 'id', description: 'The issue to sort.', required: true }],
      }),
    ],
  },
  checkCatalog({ catalog, report }) {
    const reportRepeats = (entries: Json | undefined, base: Path, noun: string): void => {
      if (!Array.isArray(entries)) return;
      for (const { index } of repeats(entries, 'name')) {
        report({
          path: [...base, index, 'name'],
          severity: 'warning',
          message: `Two ${noun} are called ${shown(member(entries[index], 'name'))}. Only one of them can be used.`,
          cause: noun,
        });
      }
    };
    reportRepeats(catalog.prompts, ['prompts'], 'prompts');
    catalog.prompts?.forEach((prompt, index) => {
      for (const problem of shapeProblems(prompt, PROMPT, 'prompt', ['prompts', index])) report(problem);
      reportRepeats(member(prompt, 'arguments'), ['prompts', index, 'arguments'], 'arguments of a prompt');
    });
  },
};
