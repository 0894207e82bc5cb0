import { listOf } from '../../../formats/words.ts';
import { suggestion } from '../../records/names.ts';
import type { RecordRule } from '../../records/record.ts';
import { shown } from '../../schema/wording.ts';

export const unknownArgument: RecordRule = {
  id: 'unknown-argument',
  code: 'AX6005',
  group: 'files',
  severity: 'error',
  summary: "A case, an effect or a probe names an argument that the tool's schema does not have.",
  rationale:
    'No model will send it, so the case fails every trial, or the effect is never seen. Where the schema allows further arguments, only a likely slip is reported, as a warning. A call that the server is meant to refuse is left alone.',
  citations: [],
  remedy: "Use a name from the tool's schema. If the argument is new, bring the catalog up to date.",
  examples: {
    bad: [{ effects: { closes_b: { tool: 'close_issue', arguments: { issue: 'B-1' } } } }],
    good: [{ effects: { closes_b: { tool: 'close_issue', arguments: { id: 'B-1' } } } }],
  },
  check({ wanted, known, report }) {
    for (const { source, path, name = '', holders = [] } of wanted) {
      if (holders.length === 0 || source.refused || holders.some((one) => one.properties.has(name))) continue;
      const names = [...new Set(holders.flatMap((holder) => [...holder.properties.keys()]))];
      const isNamed = source.role === 'named';
      const isOpen = holders.some((holder) => holder.isOpen);
      // Among all the tools, one that takes anything says little.
      const mayBeAbsent =
        isNamed || (isOpen && (source.tools.length > 0 || path.length > source.path.length + 1));
      const anchor = isNamed ? undefined : 'key';
      const { hint, fixes } = suggestion({ name, path, anchor, mayBeAbsent }, names);
      if (mayBeAbsent && !hint) continue;
      const owner = source.tools.length > 0 ? listOf(source.tools.map(shown), 3) : 'any tool';
      const inner = path.length > source.path.length + 1 ? 'a field of this argument' : 'an argument';
      const offered = names.length > 0 && source.tools.length > 0 ? listOf(names.map(shown), 8) : undefined;
      report({
        path,
        anchor,
        severity: isNamed || isOpen ? 'warning' : 'error',
        message: `${shown(name)} is not ${inner} of ${owner} in ${known.routes?.label}.${hint}`,
        remedy: offered && !hint ? `The schema has ${offered}.` : undefined,
        fixes,
      });
    }
  },
};
