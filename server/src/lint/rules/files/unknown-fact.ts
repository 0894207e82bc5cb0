import { member } from '../../../formats/json.ts';
import { suggestion } from '../../records/names.ts';
import { Part, type RecordRule } from '../../records/record.ts';
import { FACT } from '../../records/wanted.ts';
import { review, set } from '../../schema/fixes.ts';
import { shown } from '../../schema/wording.ts';

export const unknownFact: RecordRule = {
  id: 'unknown-fact',
  code: 'AX6009',
  group: 'files',
  severity: 'error',
  summary: "A case uses a `${NAME}` that is no fact of the case's fixture.",
  rationale:
    'The request cannot be worded without it. A fixture with a `setup` may print further facts, so there only a likely slip is reported, as a warning.',
  citations: [],
  remedy: 'Add it to the "facts" of the fixture, or use a fact that is there.',
  examples: {
    bad: [{ case_id: 'close', fixture: 'small', request: 'Close ${BUGS}', expected: {} }],
    good: [{ case_id: 'close', fixture: 'small', request: 'Close ${BUG}', expected: {} }],
  },
  check({ record, known: { config }, report }) {
    if (record.kind !== 'case' || !config) return;
    const root = new Part(record.value);
    const name = root.at('fixture').text;
    const fixture = name === undefined ? {} : member(config.fixtures as never, name);
    if (fixture === undefined) return;
    const facts = new Part(member(fixture, 'facts')).members.map(({ key }) => key);
    const mayBeAbsent = member(fixture, 'setup') !== undefined;
    for (const { text = '', path } of ['request', 'expected', 'fixed_calls', 'faults'].flatMap((key) =>
      textsIn(root.at(key)),
    )) {
      for (const [written, fact = ''] of new Map([...text.matchAll(FACT)].map(([all, one]) => [all, one]))) {
        if (fact === 'trialDir' || facts.includes(fact)) continue;
        const { hint, meant } = suggestion({ name: fact, path, mayBeAbsent }, facts);
        if (mayBeAbsent && !meant) continue;
        const mended = set(
          path,
          text.replaceAll(written, () => `\${${meant}}`),
        );
        report({
          path,
          severity: mayBeAbsent ? 'warning' : 'error',
          message:
            name === undefined
              ? `${written} is a fact, and the case has no fixture to take it from.`
              : `The fixture ${shown(name)} has no fact ${shown(fact)}.${hint}`,
          fixes: meant ? [review(`Change it to \${${meant}}`, mended)] : [],
        });
      }
    }
  },
};

function textsIn(part: Part): Part[] {
  if (part.text !== undefined) return part.text.includes('${') ? [part] : [];
  return [...part.members, ...part.items].flatMap(textsIn);
}
