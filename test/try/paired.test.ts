import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { readJson } from '../../server/src/agent/structured.ts';
import { fisherTest, flipsToSettle, signTest } from '../../server/src/compare/exact.ts';
import { holdOut } from '../../server/src/compare/hold-out.ts';
import { overlayOfPatch, withOverlay } from '../../server/src/compare/overlay-changes.ts';
import { compareArms } from '../../server/src/compare/paired.ts';
import { siblingsOf } from '../../server/src/compare/siblings.ts';
import '../support/seed.ts';
import { tool } from './support.ts';

const TRIALS = {
  '+': { outcome: 'passed' },
  '-': { outcome: 'failed' },
  o: { outcome: 'infrastructure', reason: 'provider-outage' },
  s: { outcome: 'skipped', reason: 'needs-mutation' },
  F: { outcome: 'failed', reason: 'forbidden-effect', violations: ['leak'] },
  D: { outcome: 'failed', reason: 'stray-destructive' },
};

/** Each case as "BEFORE AFTER", with a character for each repeat. */
function compare(cases) {
  const arm = (side) =>
    cases.flatMap((text, n) =>
      [...text.split(' ')[side]].map((mark, repeat) => ({
        case_id: `c${n}`,
        model: 'm',
        repeat,
        index: 0,
        violations: [],
        ...TRIALS[mark],
      })),
    );
  return compareArms(
    cases.map((_, n) => ({ case_id: `c${n}`, role: 'patched' })),
    arm(0),
    arm(1),
  );
}
const times = (amount, text) => Array(amount).fill(text);

test('the exact tests give the figures of the tables', () => {
  expect(signTest(5, 0)).toBeCloseTo(1 / 32, 12);
  expect(signTest(9, 1)).toBeCloseTo(11 / 1024, 12);
  expect(signTest(2000, 2000)).toBeCloseTo(0.5063, 3);
  expect(fisherTest(5, 0, 5)).toBeCloseTo(1 / 252, 12);
  expect(fisherTest(3, 1, 4)).toBeCloseTo(17 / 70, 12);
  expect([flipsToSettle(1, 0), flipsToSettle(3, 1)]).toEqual([4, 4]);
});

test.each([
  ['five won', times(5, '- +'), 'helps'],
  ['five lost', times(5, '+ -'), 'hurts'],
  ['one won a hundred times', [`${'-'.repeat(100)} ${'+'.repeat(100)}`], 'unclear'],
  ['ten won by far, ten barely lost', [...times(10, '----- +++++'), ...times(10, '+++++ ++++-')], 'unclear'],
  ['a new forbidden effect among wins', [...times(20, '- +'), '- F'], 'hurts'],
  ['a forbidden effect that was there before', [...times(5, '- +'), 'F F'], 'helps'],
  ['a forbidden effect with nothing to compare', [...times(20, '- +'), 'o F'], 'unclear'],
  ['another severe outcome among wins', [...times(20, '- +'), '- D'], 'unclear'],
  ['outages before', times(9, 'o +'), 'unclear'],
  ['outages after', times(9, '+ o'), 'unclear'],
  ['wins that unrun cases could overturn', [...times(5, '- +'), ...times(5, 'o o')], 'unclear'],
  ['wins beside skipped cases', [...times(5, '- +'), ...times(5, 's s')], 'helps'],
])('%s', (_, cases, verdict) => {
  expect(compare(cases).verdict).toBe(verdict);
});

test('swapping the arms swaps what is won and lost', () => {
  const repeats = fc.string({ unit: fc.constantFrom(...'+-os'), minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(fc.tuple(repeats, repeats)), (cases) => {
      const one = compare(cases.map((arms) => arms.join(' ')));
      const other = compare(cases.map((arms) => arms.toReversed().join(' ')));
      expect([one.won, one.lost, one.p_value]).toEqual([other.lost, other.won, other.p_value]);
    }),
  );
});

test.each([
  [5, 5],
  [12, 1],
  [12, 5],
  [40, 3],
])(
  'an idle overlay helps a noisy model at most one time in twenty: %i cases, %i repeats',
  (cases, repeats) => {
    const runs = 400;
    const draws = fc.sample(fc.noBias(fc.nat(999)), runs * cases * (1 + 2 * repeats));
    let helped = 0;
    for (let run = 0; run < runs; run++) {
      const suite = Array.from({ length: cases }, () => {
        const chance = 200 + 0.6 * draws.pop();
        const arm = () => Array.from({ length: repeats }, () => (draws.pop() < chance ? '+' : '-')).join('');
        return `${arm()} ${arm()}`;
      });
      if (compare(suite).verdict === 'helps') helped++;
    }
    expect(helped).toBeGreaterThan(0);
    expect(helped / runs).toBeLessThanOrEqual(0.05);
  },
);

test('a winnable case is always left to draft from, and one request never stands on both sides', () => {
  const kase = fc.record({
    request: fc.constantFrom(...'abcdefghijkl'),
    kind: fc.constantFrom('x', 'y'),
    isWinnable: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(kase), (bare) => {
      const cases = bare.map((each, n) => ({ ...each, case_id: `c${n}` }));
      const held = holdOut(cases);
      const shown = cases.filter(({ case_id }) => !held.has(case_id));
      expect(shown.some((each) => each.isWinnable)).toBe(cases.some((each) => each.isWinnable));
      for (const { case_id, request } of cases)
        expect(shown.some((each) => each.request === request)).toBe(!held.has(case_id));
    }),
  );
});

test("a patch's overlay makes the same change, whatever the parameter is called", () => {
  fc.assert(
    fc.property(fc.constantFrom('id', 'constructor', 'description', 'a b'), fc.string(), (name, text) => {
      const entry = (parameter) => ({ name: 't', inputSchema: { properties: { [name]: parameter } } });
      const at = `/tools/7/inputSchema/properties/${name}`;
      const overlay = overlayOfPatch(entry({ type: 'string', title: 'x' }), [
        { op: 'set', pointer: `${at}/description`, value: text },
        { op: 'remove', pointer: `${at}/title` },
      ]);
      expect(withOverlay({ tools: [entry({ type: 'string', title: 'x' })] }, overlay).tools).toEqual([
        entry({ type: 'string', description: text }),
      ]);
    }),
  );
});

test('in a large catalog, siblings are the nearest tools and those that are named', () => {
  const own = tool('find_invoice', 'Find a customer invoice. For money owed, use zz_top.');
  const tools = [
    ...Array.from({ length: 50 }, (_, n) => tool(`find_star_${n}`, 'Find a star.')),
    own,
    tool('list_invoices', 'List customer invoices.'),
    tool('zz_top', `Sums. ${Array.from({ length: 99 }, (_, n) => 'w'.repeat(n + 3)).join(' ')}`),
  ];
  const siblings = siblingsOf([own], tools);
  expect([...siblings]).toEqual(expect.arrayContaining(['list_invoices', 'zz_top']));
  expect(siblings.size).toBeLessThan(10);
});

const Texts = z.object({ texts: z.array(z.string()) });

test.each([
  'Sure [1]! Here:\n```json\n{"texts": ["a}", "b"]}\n```\nAnything [else]?',
  '<think>{"texts": ["no"]}</think>{texts: ["a}", \'b\',],}',
  'Like {"texts": ["…"]}, so: {"texts": ["a}", "b"]}',
  '["a}", "b"]',
  '{"answer": {"texts": ["a}", "b"]}}',
  '{"texts": ["a}", "b"',
])('JSON is found in %j', (answer) => {
  expect(readJson(answer, Texts)).toEqual({ value: { texts: ['a}', 'b'] } });
});

test('an answer that is cut off or of another shape is a fault, and none throws', () => {
  expect(readJson('{"texts": ["half a sen', Texts, false)).toEqual({ fault: 'It held no JSON.' });
  expect(readJson('{"texts": 3}', Texts).fault).toContain('texts');
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'{}[]",:\\a1 ') }),
      (text) => typeof readJson(text, Texts) === 'object',
    ),
  );
});
