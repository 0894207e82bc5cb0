import { CONFIG_FILE } from '../../../formats/names.ts';
import { listOf } from '../../../formats/words.ts';
import { namesOf, sectionOf, suggestion } from '../../records/names.ts';
import type { RecordRule } from '../../records/record.ts';
import { shown } from '../../schema/wording.ts';

export const undeclaredName: RecordRule = {
  id: 'undeclared-name',
  code: 'AX6007',
  group: 'files',
  severity: 'error',
  summary: 'A principal, fixture, effect, surface, sandbox, case or category is named but not declared.',
  rationale:
    'A forbidden effect that is not declared is never seen, so the case would pass whatever happens. A case or category in a preset is a warning, since `run` can be given files from elsewhere.',
  citations: [],
  remedy: 'Declare it, or use a declared name.',
  examples: {
    bad: [{ case_id: 'look', request: 'What is open?', expected: { forbidden_effects: ['close'] } }],
    good: [{ case_id: 'look', request: 'What is open?', expected: { forbidden_effects: ['closes'] } }],
  },
  check({ record, known, report }) {
    for (const mention of record.mentions) {
      const { kind, name, path } = mention;
      const names = kind === 'tool' || kind === 'rule' ? undefined : namesOf(kind, known, record);
      if (!names || names.includes(name)) continue;
      const { hint, fixes } = suggestion(mention, names);
      const section = sectionOf(kind);
      const isOfCases = kind === 'case' || kind === 'category';
      const fault = isOfCases
        ? `No case in the workspace has the ${kind === 'case' ? 'id' : kind}`
        : `${section ? CONFIG_FILE : 'The manifest'} declares no ${kind}`;
      const others =
        names.length > 0 ? `, or use ${names.length > 1 ? 'one of ' : ''}${listOf(names.map(shown), 6)}` : '';
      report({
        path,
        severity: isOfCases ? 'warning' : 'error',
        message: `${fault} ${shown(name)}.${hint}`,
        remedy: section && `Declare it under "${section}"${others}.`,
        fixes,
      });
    }
  },
};
