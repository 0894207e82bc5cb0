import { namesOf, suggestion } from '../../records/names.ts';
import type { RecordRule } from '../../records/record.ts';
import { shown } from '../../schema/wording.ts';

export const unknownRule: RecordRule = {
  id: 'unknown-rule',
  code: 'AX6013',
  group: 'files',
  severity: 'warning',
  summary: 'mcp-assay.json sets the level of a rule that does not exist, or suppresses one.',
  rationale: 'The entry does nothing, so the rule that was meant keeps its level.',
  citations: [],
  remedy: 'Use the id or the AX code of a rule. "mcp-assay explain" lists them.',
  examples: {
    bad: [{ rules: { 'leaky-requests': 'error' } }],
    good: [{ rules: { 'leaky-request': 'error' } }],
  },
  check({ record, known, report }) {
    for (const mention of record.mentions) {
      const { kind, name, path, anchor } = mention;
      if (kind !== 'rule' || !known.rules || known.rules.some(({ id, code }) => name === id || name === code))
        continue;
      // One digit off is another rule altogether, so only the case of a code is mended.
      const codes = known.rules.map(({ code }) => code).filter((code) => code === name.toUpperCase());
      const { hint, fixes } = suggestion(mention, [...namesOf(kind, known, record)!, ...codes]);
      report({ path, anchor, message: `There is no rule ${shown(name)}.${hint}`, fixes });
    }
  },
};
