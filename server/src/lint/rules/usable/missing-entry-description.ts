import { isObject } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { askForWords } from '../../text/fixes.ts';
import { otherEntries } from '../../text/passages.ts';

export const missingEntryDescription: Rule = {
  id: 'missing-entry-description',
  code: 'AX4015',
  group: 'usable',
  severity: 'info',
  summary: 'A prompt, a required argument of a prompt or a resource template has no description.',
  rationale:
    'Hosts show these descriptions in their pickers and input boxes. Plain resources are left alone, as the name of a file often says enough.',
  citations: [],
  remedy: 'Say what it is for.',
  examples: {
    bad: [{ tools: [], prompts: [{ name: 'triage' }] }],
    good: [{ tools: [], prompts: [{ name: 'triage', description: 'Sort new issues by urgency.' }] }],
  },
  checkCatalog({ catalog, report }) {
    for (const { kind, raw, path: entry } of otherEntries(catalog)) {
      if (kind === 'resource' || !isObject(raw) || (kind === 'prompt argument' && raw.required !== true))
        continue;
      const { name, description = '' } = raw;
      if (typeof name !== 'string' || typeof description !== 'string' || description.trim()) continue;
      const path = [...entry, 'description'];
      report({
        path,
        message: `The ${kind} "${name}" has no description, so users see only its name.`,
        fixes: [askForWords('Write a description', path, '')],
      });
    }
  },
};
