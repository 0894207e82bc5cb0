import type { JsonObject } from '../../../formats/json.ts';
import { manifestFaults } from '../../../formats/probe-manifest-faults.ts';
import type { ProbeCase, ProbeManifest } from '../../../formats/probe-manifest.ts';
import { Part, type RecordRule } from '../../records/record.ts';

const example = (max_tool_tokens: number): JsonObject => ({
  version: 1,
  probes: [{ id: 'cost', probe: 'token-cost', access: 'read_only', max_total_tokens: 900, max_tool_tokens }],
});

export const conflictingFields: RecordRule = {
  id: 'conflicting-fields',
  code: 'AX6011',
  group: 'files',
  severity: 'error',
  summary: 'The fields of a probe are each valid, but do not go together.',
  rationale:
    'A mutating probe with no sandbox, a check of the result where an error is expected, a value that is used before it is captured, an empty range or a broken pattern: `probe` refuses the manifest before it starts the server.',
  citations: [],
  remedy: 'Change one of the fields.',
  examples: { bad: [example(2000)], good: [example(300)] },
  check({ record, shape, report }) {
    if (record.kind !== 'manifest') return;
    const root = new Part(record.value);
    const faulty = new Set(shape.faults.map(({ path }) => path.slice(0, 2).join('/')));
    const sandboxes = root.at('sandboxes');
    for (const probe of root.at('probes').items) {
      if (faulty.has(probe.path.join('/'))) continue;
      const name = probe.at('sandbox').text;
      // A sandbox that is undeclared or faulty has its own finding.
      const isSound = name && sandboxes.at(name).value && !faulty.has(`sandboxes/${name}`);
      const manifest = { probes: [probe.value as ProbeCase], sandboxes: isSound ? sandboxes.value : {} };
      for (const { path, message } of manifestFaults(manifest as ProbeManifest)) {
        if (isSound || path[2] !== 'sandbox') report({ path: [...probe.path, ...path.slice(2)], message });
      }
    }
  },
};
