import type { RuleInfo } from '../../../formats/rule.ts';

export const unreadableFile: RuleInfo = {
  id: 'unreadable-file',
  code: 'AX6001',
  group: 'files',
  severity: 'error',
  summary: 'A file is not valid JSON, is not the kind of file that its name says, or is past a limit.',
  rationale:
    'Comments and trailing commas are allowed. In the editor the rest of the file is still linted, and a half-typed tool shows only its first syntax fault and the errors before it. The command line refuses the file and exits 2.',
  citations: [],
  remedy: 'Mend the file at this place.',
};
