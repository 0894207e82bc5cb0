import type { Json } from '../../../formats/json.ts';
import { FACT } from '../../../judge/facts.ts';
import { factNamed, fixtureOf, suggestion } from '../../records/names.ts';
import { Part, type Mention, type RecordRule } from '../../records/record.ts';
import { hasVariable } from '../../records/wanted.ts';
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
  remedy:
    'Add it to the "facts" of the fixture, or use a fact that is there. For the text itself, write $${NAME}.',
  examples: {
    bad: [{ case_id: 'close', fixture: 'small', request: 'Close ${BUGS}', expected: {} }],
    good: [{ case_id: 'close', fixture: 'small', request: 'Close ${BUG}', expected: {} }],
  },
  check({ record, known: { config }, report }) {
    if (record.kind !== 'case' || !config) return;
    const root = new Part(record.value);
    const name = root.at('fixture').text;
    const fixture = fixtureOf(record, config);
    if (name !== undefined && fixture.value === undefined) return;
    const mayBeAbsent = fixture.at('setup').value !== undefined;
    const check = (texts: Part[], effect?: Mention): void => {
      for (const { text = '', path } of texts) {
        for (const fact of unknownIn(text, fixture.at('facts'))) {
          const facts = fixture.at('facts').members.map(({ key }) => key);
          const { hint, meant } = suggestion({ name: fact, path, mayBeAbsent }, facts);
          if (mayBeAbsent && !meant) continue;
          const lack =
            name === undefined ? 'the case has no fixture' : `the fixture ${shown(name)} has no such fact`;
          const mended = set(
            path,
            text.replaceAll(`\${${fact}}`, () => `\${${meant}}`),
          );
          report({
            path: effect?.path ?? path,
            severity: mayBeAbsent ? 'warning' : 'error',
            message: `${effect ? `The effect ${shown(effect.name)}` : 'This'} uses \${${fact}}, and ${lack}.${hint}`,
            fixes: meant && !effect ? [review(`Change it to \${${meant}}`, mended)] : [],
          });
        }
      }
    };
    check(['request', 'expected', 'fixed_calls', 'faults'].flatMap((key) => textsIn(root.at(key))));
    for (const mention of record.mentions.filter(({ kind }) => kind === 'effect')) {
      check(textsIn(new Part(config.effects as Json).at(mention.name)), mention);
    }
  },
};

function unknownIn(text: string, facts: Part): Set<string> {
  const names = [...text.matchAll(FACT)].flatMap(([, escaped, name]) => (escaped ? [] : name!));
  return new Set(names.filter((name) => factNamed(name, facts).value === undefined));
}

function textsIn(part: Part): Part[] {
  if (part.text !== undefined) return hasVariable(part.text) ? [part] : [];
  return [...part.members, ...part.items].flatMap(textsIn);
}
