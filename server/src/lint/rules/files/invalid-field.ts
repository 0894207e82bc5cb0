import type { RecordRule } from '../../records/record.ts';

export const invalidField: RecordRule = {
  id: 'invalid-field',
  code: 'AX6002',
  group: 'files',
  severity: 'error',
  summary: 'A case, a probe manifest or mcp-assay.json breaks its schema.',
  rationale:
    'A field is missing, has the wrong type or a value that is not offered, or is unknown where no further fields are allowed. `run` and `probe` refuse such a file. The schemas are in `schemas/`.',
  citations: [],
  remedy: 'Mend the field. In the editor, completion lists what can stand here.',
  examples: {
    bad: [{ case_id: 'list', request: 'What is open?', expected: { answer_contains: 'A-7' } }],
    good: [{ case_id: 'list', request: 'What is open?', expected: { answer_contains: ['A-7'] } }],
  },
  check({ shape, report }) {
    shape.faults.forEach((fault) => report(fault));
  },
};
