import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AcceptedErrors } from '../../server/src/compare/baseline/accepted.ts';
import { behaviourOf } from '../../server/src/compare/baseline/behaviour.ts';
import { changesBetween } from '../../server/src/compare/baseline/changes.ts';
import { advance } from '../../server/src/compare/verification.ts';
import { claimId } from '../../server/src/judge/claims.ts';
import { contractOf } from '../../server/src/probe/contract.ts';
import { keptText } from '../../server/src/workspace/kept-file.ts';

const observed = (parts) => ({
  contract: { tools: [] },
  claims: [],
  trials: [],
  probes: [],
  findings: [],
  ...parts,
});
const between = (was, is) =>
  changesBetween(behaviourOf(observed(was)), behaviourOf(observed(is)), observed(is)).changes;
const claim = (case_id, check, status, assertion = 'It is so.') => {
  const key = { case_id, check, model: 'm', repeat: 1 };
  return { id: claimId(key), ...key, status, assertion };
};
const finding = (pointer, severity = 'error') => ({
  rule: 'r',
  tool: 't',
  pointer,
  severity,
  message: 'Wrong.',
});
const limited = (maximum) => ({
  contract: {
    tools: contractOf([{ name: 't', inputSchema: { properties: { n: { type: 'number', maximum } } } }]),
  },
});

test('any text and any JSON is written so that it reads back the same', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
      expect(JSON.stringify(JSON.parse(keptText(value)))).toBe(JSON.stringify(value));
    }),
  );
});

test('the file is the same bytes whatever order things come in', () => {
  const names = ['a', 'B', 'é', 'constructor'];
  const order = fc.shuffledSubarray(names, { minLength: names.length });
  const textOf = (outer, inner) => {
    const properties = Object.fromEntries(inner.map((name) => [name, { enum: inner }]));
    const tools = contractOf(outer.map((name) => ({ name, inputSchema: { properties, required: inner } })));
    const prompts = outer.map((name) => ({ name, arguments: inner.map((each) => ({ name: each })) }));
    const claims = outer.flatMap((name) => inner.map((check) => claim(name, check, 'holds')));
    const findings = outer.map((name, index) => ({ ...finding(`/tools/${index}/name`), tool: name }));
    return keptText(behaviourOf(observed({ contract: { tools, prompts }, claims, findings })));
  };
  const text = textOf(names, names);
  fc.assert(
    fc.property(order, order, (outer, inner) => void expect(textOf(outer, inner)).toBe(text)),
    { numRuns: 30 },
  );
});

test('whenever the claims differ, a change needs a reason', () => {
  const one = fc.tuple(
    fc.constantFrom('a', 'b/c@d'),
    fc.constantFrom('passes', 'x'),
    fc.constantFrom('holds', 'fails', 'not_evaluated'),
    fc.constantFrom('P', 'Q'),
  );
  const claims = fc
    .uniqueArray(one, { selector: ([id, check]) => id + check })
    .map((all) => all.map((parts) => claim(...parts)));
  fc.assert(
    fc.property(claims, claims, (was, is) => {
      const differ =
        keptText(behaviourOf(observed({ claims: was }))) !== keptText(behaviourOf(observed({ claims: is })));
      expect(between({ claims: was }, { claims: is }).some(({ needs_reason }) => needs_reason)).toBe(differ);
    }),
  );
});

test('a new trial is one change, with what fails in it', () => {
  const claims = [
    claim('a', 'passes', 'fails'),
    claim('a', 'finished', 'holds'),
    claim('a', 'forbidden:x', 'fails'),
  ];
  expect(between({}, { claims }).map(({ subject }) => subject)).toEqual([
    'a/forbidden:x@m#1',
    'a/passes@m#1',
  ]);
  expect(between({ claims }, {})).toMatchObject([{ subject: 'a/passes@m#1', verdict: 'removed' }]);
});

test('an id stands for one change, and not for a later one in the same place', () => {
  const ids = [20, 20, 10].map((maximum) => between(limited(50), limited(maximum))[0].id);
  expect([ids[0] === ids[1], ids[0] === ids[2], ids[0].length]).toEqual([true, false, 6]);
});

test('an accepted finding covers as many faults as it had, and only at its level', () => {
  const [first, moved] = [
    finding('/tools/0/inputSchema/required/0'),
    finding('/tools/7/inputSchema/required/2'),
  ];
  const lowered = (accepted, found) =>
    new AcceptedErrors(behaviourOf(observed({ findings: accepted })).findings)
      .lower(found)
      .map(({ severity }) => severity);
  const warning = { ...first, severity: 'warning' };
  expect([lowered([first], [moved, first]), lowered([warning], [first])]).toEqual([
    ['warning', 'error'],
    ['error'],
  ]);
  expect(between({ findings: [first] }, { findings: [moved] })).toEqual([]);
  for (const [was, is] of [
    [[first], [first, moved]],
    [[warning], [first]],
  ])
    expect(between({ findings: was }, { findings: is })).toMatchObject([
      { verdict: 'regressed', needs_reason: true },
    ]);
});

test('a finding is closed exactly when three greens on one server have come since the last red', () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.constantFrom('green', 'green', 'green', 'red'), fc.constantFrom('a', 'a', 'b')), {
        minLength: 1,
      }),
      (runs) => {
        let entry;
        for (const [result, server] of runs)
          ({ entry } = advance(entry, {
            server: 's',
            finding: 'f',
            digests: { server, case: '', evaluator: '' },
            run: { at: '', result },
          }));
        const sinceRed = runs
          .map(([result, server]) => (result === 'red' ? '!' : server))
          .join('')
          .split('!')
          .at(-1);
        expect(entry.state).toBe(/aaa|bbb/.test(sinceRed) ? 'closed' : sinceRed ? 'verifying' : 'open');
      },
    ),
  );
});

test('a first call that turns invalid is a regression, and making no call is none', () => {
  const calling = (tool_call_count, first_call_schema_valid) => ({
    trials: [{ case_id: 'c', model: 'm', repeat: 1, metrics: { tool_call_count, first_call_schema_valid } }],
  });
  expect(between(calling(1, true), calling(1, false))).toMatchObject([{ verdict: 'regressed' }]);
  expect(between(calling(1, true), calling(0, false))).toMatchObject([{ needs_reason: false }]);
});
