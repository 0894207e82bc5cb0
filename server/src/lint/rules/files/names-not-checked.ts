import type { RuleInfo } from '../../../formats/rule.ts';

export const namesNotChecked: RuleInfo = {
  id: 'names-not-checked',
  code: 'AX6015',
  group: 'files',
  severity: 'info',
  summary: 'No catalog was at hand, so the tools and arguments that a file names were not checked.',
  rationale:
    'The catalog is that of the server which the command chooses; else those among the linted files; else the nearest `tools.json` or `*.tools.json`; else those that were checked last. This is said once for each command.',
  citations: [],
  remedy: 'Check the server once, or keep its catalog in a tools.json.',
};
